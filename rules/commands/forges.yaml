# GitHub's and GitLab's clients. Merging, releasing and `gh api` writes are in ../operations.yaml.

programs:
  gh: {subcommands: 2, options: [-R|--repo:<example/app>], narrower: gh pr view *}
  glab: {subcommands: 2, options: [-R|--repo:<example/app>], narrower: glab mr view *}

commands:
  runs-code:
    - gh extension|ext exec|install|upgrade <some-extension>
    - gh codespace|cs ssh
    - act <push>
  runs-code-indirectly:
    - gh alias set|import <co> <checkout>
  loses-work:
    - gh secret|variable|codespace|project|ssh-key|gpg-key delete <example>
    - glab repo|release|issue|mr|variable delete <example>
    - glab api -X|--method:DELETE <projects/1>
  publishes:
    - gh repo edit|rename|archive|unarchive <example/app>
    - glab mr merge <1>
    - glab release create|upload <v1.0>
  reads-secrets:
    - gh auth token
    - gh|glab auth status --show-token|-t
    - glab variable get|export
  harmless:
    - gh pr view|list|diff|checks|status|checkout|ls|co
    - gh issue view|list|status|ls
    - gh run view|list|watch|download|ls
    - gh repo view|list|clone|ls|gitignore|license|set-default
    - gh repo deploy-key|autolink list|view
    - gh release|workflow|gist view|list|ls
    - gh release download|verify|verify-asset
    - gh gist clone
    - gh label|cache|secret|variable|extension|ext|alias|config|org|ssh-key|gpg-key|codespace|cs list|ls
    - gh variable|config get
    - gh project list|view|item-list|field-list
    - gh ruleset|rs list|view|check
    - gh codespace|cs view|logs
    - gh extension|ext search|browse
    - gh attestation verify|download
    - gh auth status
    - gh api|status|browse|search|version|completion
    - glab mr|issue|repo|release|ci|pipeline|label|snippet|incident list|view|ls
    - glab mr diff|checkout|approvers
    - glab ci|pipeline status|trace|lint|get
    - glab repo clone|search
    - glab auth status
    - glab api|version
    - act -l|--list
    - gh ruleset|rs|project ls
    - gh codespace|cs ports $
    - gh at verify|download
    - gh agent-task list|view

incidental:
  loses-work:
    - gh pr close --delete-branch|-d <1>
    - gh repo sync --force
    - gh run|cache|label|alias delete <example>
    - gh project item-delete|field-delete <1>
    - gh repo deploy-key|autolink delete <1>
    - gh secret|variable remove <example>
    - gh codespace|cs cp <notes.txt>
  publishes:
    - gh pr|issue create|comment|edit|close|reopen|lock|unlock|new
    - gh pr review|ready|update-branch|revert <1>
    - gh issue transfer|pin|unpin|develop <1>
    - gh repo create|fork|sync|new <example/app>
    - gh repo deploy-key|autolink add|create
    - gh release upload|edit <v1.0>
    - gh gist create|edit|rename <notes.txt>
    - gh workflow run|enable|disable <deploy.yaml>
    - gh run rerun|cancel <1>
    - gh label create|edit|clone <bug>
    - gh secret|variable set <NAME>
    - gh ssh-key|gpg-key add <key.pub>
    - gh project create|edit|close|copy|link|unlink|item-add|item-create|item-edit|item-archive|field-create
    - gh codespace|cs create|stop|rebuild|edit
    - glab mr|issue create|note|update|close|reopen|approve|rebase
    - glab repo create|fork|archive|transfer
    - glab ci|pipeline run|retry|cancel|trigger|delete
    - glab variable set|update <NAME>
    - glab api -X|--method:POST|PUT|PATCH <projects/1>
    - glab api -f|-F|--field|--raw-field|--input:<title=Bug> <projects/1/issues>
    - gh gist new <notes.txt>
    - gh agent-task create <fix>
  changes-machine:
    - gh|glab auth login|logout|refresh|switch|setup-git
    - gh|glab config set <editor> <vim>
    - gh extension|ext remove <some-extension>

as-typed:
  harmless:
    - gh api graphql -f|-F|--field|--raw-field:{graphql-query}<'query={viewer{login}}'>
    - gh api -X|--method:GET (-f|-F|--field|--raw-field:<q=bug>) <search/issues>
