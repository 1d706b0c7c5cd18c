# git and its companions. Pushing, deleting refs and discarding changes are in ../operations.yaml.

programs:
  git:
    subcommands: 1
    options: [-C:<.>, -c:<core.quotepath=off>, --no-pager, --git-dir:<.git>, --work-tree:<.>, -P, --paginate,
      --no-optional-locks]
    narrower: git commit *
  hg|svn|jj|git-lfs: {subcommands: 1}
  pre-commit|prek|lefthook: {subcommands: 1, ecosystem: python}

commands:
  runs-code:
    - git -c:{!cosmetic-git-setting}<core.fsmonitor=./script.sh> <status>
  runs-code-indirectly:
    - git rebase --exec=./script.sh|-x <main>
    - git fetch|pull|ls-remote|clone --upload-pack=./script.sh <../app>
    - git push --receive-pack=./script.sh|--exec <../app>
    - git grep --open-files-in-pager=./script.sh|-O <TODO>
    - git difftool --extcmd=./script.sh|-x
    - git bisect run <./script.sh>
    - git submodule foreach <./script.sh>
    - git config {!plain-git-key}<core.fsmonitor> *<./script.sh>
    - pre-commit|prek try-repo <../hooks>
  loses-work:
    - hg purge|strip|revert|rollback
    - svn revert|delete|rm <src>
    - jj abandon|restore
  publishes:
    - git svn dcommit
    - git send-email <0001.patch>
    - svn commit|ci|import
  reads-secrets:
    - git credential fill
  always-harmless:
    - git branch --list|--show-current|--contains|--merged|--no-merged|-a|--all
    - git tag --list|-l
    - git clean -n|--dry-run
    - git config --get|--get-all|--get-regexp|--list|-l
  harmless:
    - git status|log|diff|show|blame|shortlog|describe|grep|reflog|cherry|range-diff|whatchanged|annotate
    - git rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file|merge-base|check-ignore|name-rev|check-attr
    - git show-ref|show-branch|for-each-ref|diff-tree|count-objects|fsck|diff-files|diff-index|merge-tree
    - git verify-commit|verify-tag|verify-pack|var|version|check-ref-format|check-mailmap|hash-object|patch-id
    - git add|mv|init|clone|fetch|branch|tag|switch|stash|revert|cherry-pick|apply|am|format-patch|archive
    - git gc|repack|pack-refs|rerere|write-tree|commit-tree|symbolic-ref|update-index|interpret-trailers
    - git difftool|mergetool|bisect|bundle|notes|sparse-checkout|request-pull|config|rm
    - git commit (-a) (-m|--message:<wip>) (-F|--file:<message.txt>)
    - git tag (-m|--message:<v1>)
    - git merge (-q) (-m:<wip>) <main>
    - git rebase (-q) <main>
    - git pull (-q) <origin> <main>
    - git checkout -b:<feature>
    - git checkout <main>
    - git restore --staged|-S <src>
    - git reset <HEAD>
    - git push --dry-run|-n
    - git stash list|show|push|save|apply|pop|branch
    - git config get|list
    - git remote $
    - git remote -v|--verbose
    - git remote show|get-url|add|update|prune|rename|set-head
    - git worktree list|add|prune|lock|unlock|move|repair|remove
    - git submodule $
    - git submodule status|init|update|sync|add|summary
    - git lfs ls-files|status|env|version|track|untrack|fetch|pull|install|locks|checkout
    - git-lfs ls-files|status|env|version|track|untrack|fetch|pull|install|locks|checkout
    - git -v $
    - hg status|st|log|diff|summary|annotate|branches|heads|incoming|outgoing|add|commit|pull|clone|id
    - svn status|st|log|diff|info|list|ls|blame|cat|add|checkout|co|update|up
    - jj status|st|log|diff|show|new|describe|commit|evolog|root
    - jj git fetch|clone|init
    - pre-commit|prek run|install|install-hooks|autoupdate|validate-config|sample-config|clean|gc
    - lefthook install|validate|dump|version
    - tig|gitk|delta|difft|git-cliff|git-sizer|commitlint|gitleaks
    - git bugreport|commit-graph|fast-export|show-index|mktree|mktag|mailinfo|stripspace|column|cliff|diagnose

incidental:
  loses-work:
    - git checkout -B:<main>
    - git switch -C|--force-create:<main>
    - git branch -f|--force <main>
    - git branch -M <main>
    - git branch -C <main>
    - git tag -f|--force <v1.0>
    - git clean
    - git remote remove|rm <origin>
    - git merge|rebase|cherry-pick|revert|am --abort
    - git rebase|cherry-pick|am --skip
    - git submodule update|deinit -f|--force
    - git checkout-index -f|--force
    - git read-tree --reset
    - git update-ref <refs/heads/main> <HEAD>
    - git notes remove|prune
    - git lfs prune|migrate
    - git replace|merge-file|fast-import <HEAD>
    - git subtree add|pull|merge|split
  publishes:
    - git subtree|lfs push
    - hg push
    - jj git push
  changes-machine:
    - git config *<user.name> *<Ada> --global|--system
    - git config --unset|--unset-all|--remove-section|--edit|-e
    - git config unset|remove-section|edit
    - git remote set-url <origin> <https://example.com/app.git>
    - git maintenance start|register
    - pre-commit|prek|lefthook uninstall

as-typed:
  loses-work:
    - git pull|fetch -f|--force <origin> <main:main>
    - git diff|log|show --output=notes.txt
  runs-code:
    - git clone -c|--config:{!cosmetic-git-setting}<core.fsmonitor=./script.sh> <../app>
