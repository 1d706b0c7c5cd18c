# Programs that run a project's own scripts, or a command in the project's environment.

programs:
  make|just|task: {subcommands: 1, options: [-C:<.>]}
  rake|direnv|mise|asdf|devbox|devenv: {subcommands: 1}

commands:
  runs-code:
    - mise exec|x -- ...<./script.sh>
    - asdf exec ...<./script.sh>
    - devbox run ...<./script.sh>
    - direnv exec <.> ...<./script.sh>
    - devenv|devbox shell <./script.sh>
  runs-code-indirectly:
    - mise|asdf|devbox install|use|add|upgrade|plugin <node>
    - direnv allow
  runs-project-script:
    - make|just|task|rake <deploy>
    - devenv up|tasks
  harmless:
    - just --list|-l|--summary|--show|--dump
    - task --list|-l|--list-all|--summary
    - rake -T|--tasks
    - rake test|spec|routes|rubocop
    - mise|asdf ls|list|current|which|where|doctor|version|outdated|ls-remote|latest|registry|info
    - mise tasks $
    - mise tasks|plugins|config ls|list|info|deps
    - asdf plugin list
    - direnv status|version
    - devenv|devbox info|search|version|test|build
