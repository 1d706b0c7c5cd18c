# Commands under which no work can be lost. docs/knowledge.md explains the notation.
#
# A command that also has a risky form is risky, with one exception: a form here overrides a risky one
# that names nothing but a shorter command, as `node --test` does `node <script.js>`.
# Compilers and test runners are here, though they run the project's own code.

commands:
  # No further flag or operand makes one of these risky.
  always-harmless:
    - git branch --list|--show-current|--contains|--merged|--no-merged|-a|--all
    - git tag --list|-l
    - git clean -n|--dry-run
    - git config --get|--get-all|--get-regexp|--list|-l
    - crontab -l

  harmless:
    # Shell utilities
    - ls|cat|head|tail|wc|grep|egrep|fgrep|rg|fd|find|tree|eza|bat|less|file|stat|du|df|diff|cmp|comm
    - cut|tr|sort|uniq|nl|tac|rev|paste|column|fold|seq|expr|bc|jq|yq|xxd|od|hexdump|strings|tokei|cloc
    - echo|printf|true|false|test|sleep|cd|pwd|pushd|popd|basename|dirname|realpath|readlink|mktemp
    - which|whereis|type|whoami|id|groups|uname|date|uptime|free|nproc|ps|pgrep|lsof|netstat|uuidgen
    - md5|md5sum|shasum|sha1sum|sha256sum|base64|mkdir|touch|rmdir|dig|nslookup|host|ping
    - jobs|fg|bg|wait|disown|history|yes|top|htop|iotop|iftop|vmstat|iostat|who|last
    - sed -n
    - command -v|-V

    # git and GitHub
    - git status|log|diff|show|blame|shortlog|describe|grep|reflog|cherry|range-diff|whatchanged
    - git rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file|merge-base|check-ignore|name-rev
    - git show-ref|show-branch|for-each-ref|diff-tree|count-objects|fsck
    - git add|mv|init|clone|fetch|branch|tag|switch|stash|revert|cherry-pick
    - git commit (-a) (-m|--message:<wip>) (-F|--file:<message.txt>)
    - git merge|rebase (-q) <main>
    - git pull (-q) <origin> <main>
    - git checkout -b:<feature>
    - git checkout <main>
    - git restore --staged|-S <src>
    - git reset <HEAD>
    - git stash list|show|push|save|apply|pop
    - git remote -v|--verbose
    - git remote show|get-url|add
    - git worktree list|add
    - git submodule status
    - gh pr view|list|diff|checks|status|checkout
    - gh issue view|list|status
    - gh run view|list|watch|download
    - gh repo view|list|clone
    - gh release|workflow|gist view|list
    - gh label|cache|secret|variable|extension list
    - gh search code|commits|issues|prs|repos
    - gh auth status
    - gh api|status|browse

    # JavaScript
    - npm test|t|ls|list|view|info|outdated|audit|explain|why|search|pack|ci|whoami
    - pnpm|yarn test|list|why|outdated|audit|info
    - npm|pnpm|cargo publish --dry-run
    - bun test
    - deno test|check|lint|fmt
    - node --test|--check|-c|-v
    - tsc|vue-tsc|eslint|prettier|biome|stylelint|markdownlint|jest|vitest|mocha
    - playwright test
    - vite|next build
    - prisma generate|validate|format

    # Python
    - pytest|unittest|ruff|mypy|pyright|black|isort|flake8|pylint|bandit|json.tool|py_compile|venv
    - python|python3|py -V
    - pip|pip3 list|show|freeze|check
    - uv sync|lock|tree|venv|build
    - uv pip list|show|freeze|check
    - poetry show|check|lock|build

    # Other languages
    - cargo check|build|test|clippy|fmt|doc|bench|tree|metadata|nextest|search
    - go build|test|vet|fmt|list|doc|version
    - go mod tidy|download|verify|graph|why
    - dotnet build|test|restore|format
    - gofmt|golangci-lint|staticcheck|rustfmt|rspec|rubocop|phpunit|phpstan|javac
    - shellcheck|shfmt|actionlint|hadolint|yamllint|typos
    - bash|sh|zsh -n
    - ruby -c|-v
    - perl -v
    - php -l|-v|-m
    - java -version

    # Packages and infrastructure
    - brew list|info|search|outdated|deps|doctor|leaves
    - docker|podman ps|images|logs|inspect|info|version|stats|top|build|pull
    - docker compose ps|logs|config|build|pull
    - docker volume|network|image|container ls|inspect
    - docker-compose ps|logs|config|build|pull
    - kubectl get|describe|logs|top|explain|diff|version|api-resources|cluster-info
    - kubectl config current-context|get-contexts
    - kubectl rollout status|history
    - kubectl apply|create|delete --dry-run
    - helm list|ls|status|history|template|lint|show|search|version
    - terraform|tofu plan|validate|fmt|init|version|providers|graph
    - terraform|tofu state list
    - aws s3 ls
    - aws sts get-caller-identity
    - systemctl status|is-active|list-units
