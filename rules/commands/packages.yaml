# The package managers of operating systems.

programs:
  brew|apt|apt-get|apt-cache|apt-mark|dnf|yum|zypper|apk|snap|flatpak|port|winget|choco|scoop|nix|mas: {subcommands: 1}
  nixos-rebuild|darwin-rebuild|home-manager: {subcommands: 1}

commands:
  runs-code:
    - nix run <github:example/tool>
    - nix develop|shell --command|-c:<./script.sh>
    - nix develop|shell|repl
    - nix-shell --run:<./script.sh>
    - nix-shell <shell.nix>
    - flatpak|snap run <example>
  runs-code-indirectly:
    - brew install|reinstall|upgrade|tap|bundle <some-package>
    - apt|apt-get|dnf|yum|zypper|snap|flatpak|port|winget|choco|scoop|mas install|reinstall|upgrade <some-package>
    - apt|apt-get dist-upgrade|full-upgrade|build-dep
    - apk add|upgrade <some-package>
    - dpkg|rpm -i|--install|-U <app.deb>
    - pacman|yay|paru -S|-U|--sync <some-package>
    - nix profile install|add|upgrade <nixpkgs#hello>
    - nix-env -i|--install <hello>
  changes-machine:
    - nixos-rebuild|darwin-rebuild|home-manager switch|boot|test
  always-harmless:
    - pacman|yay|paru -S -s|-i|--search|--info
  harmless:
    - brew list|info|search|outdated|deps|doctor|leaves|ls|uses|desc|config|home|cat|log|options|missing|tap-info
    - brew update|fetch|audit|style|livecheck|commands|formulae|casks|shellenv|which-formula|abv
    - brew services list|info
    - brew bundle check|list
    - brew --prefix|--cellar|--repository|--cache|--env|--caskroom|-v
    - brew cleanup|autoremove|upgrade -n|--dry-run
    - apt|apt-cache list|search|show|policy|depends|rdepends|showpkg|madison|pkgnames|stats|changelog
    - apt-get check|changelog|download
    - apt|apt-get install|upgrade|dist-upgrade|remove|purge|autoremove -s|--simulate|--dry-run
    - apt-mark showhold|showmanual|showauto
    - dnf|yum|zypper|apk|snap|flatpak|port|winget|choco|scoop|mas list|search|info|show|find|outdated|installed
    - dnf|yum provides|repolist|check-update|repoquery|deplist
    - dpkg -l|-L|-s|-S|-c|-I|--list|--listfiles|--status|--search|--get-selections|--print-architecture
    - dpkg-query|apt-file
    - rpm -q|--query|-V
    - pacman|yay|paru -Q|--query
    - nix build|eval|fmt|log|search|path-info|why-depends|hash|derivation|show-derivation|show-config|config|doctor
    - nix flake check|show|metadata|info|lock|update|init|prefetch|archive
    - nix store ls|cat|diff-closures|verify|ping|info|prefetch-file
    - nix profile|registry list|history
    - nix-env -q|--query
    - nix-store -q|--query
    - nixos-rebuild|darwin-rebuild|home-manager build|dry-build|generations
    - nix-build|nix-instantiate|nix-diff|nix-tree|nix-fast-build|nix-init|nix-update|nix-locate|nurl|update-nix-fetchgit
    - nix-prefetch|nix-prefetch-url|nix-prefetch-git|nix-prefetch-github|nix-prefetch-docker|nix-prefetch-hg
    - nix-prefetch-svn|nix-prefetch-bzr|nix-prefetch-cvs|prefetch-npm-deps|nixfmt|nixpkgs-fmt|alejandra|deadnix|statix
    - brew services $
    - brew analytics $
    - brew analytics|developer state
    - brew formula|readall|linkage|docs|homepage|man|command

incidental:
  publishes:
    - nix copy --to:<ssh://example.com>
  changes-machine:
    - brew uninstall|remove|rm|untap|link|unlink|pin|unpin|cleanup|autoremove <some-package>
    - brew services start|stop|restart|run|kill|cleanup <postgresql>
    - apt|apt-get|dnf|yum|zypper|snap|flatpak|port|winget|choco|scoop|mas remove|purge|autoremove|uninstall|erase <example>
    - apt|apt-get|dnf|yum|zypper|apk|snap|flatpak|port|scoop update|refresh|clean|autoclean
    - apt-mark hold|unhold|auto|manual <example>
    - apk del <example>
    - dpkg -r|-P|--remove|--purge|--configure <example>
    - rpm -e|--erase <example>
    - pacman|yay|paru -R|--remove <example>
    - add-apt-repository|dpkg-reconfigure|nix-collect-garbage
    - nix store|profile gc|delete|optimise|remove|rollback|wipe-history
    - nix-env -e|--uninstall <hello>
    - nix-store --gc|--delete
    - brew analytics|developer on|off
    - brew postinstall|migrate|update-reset|edit|create <some-package>
