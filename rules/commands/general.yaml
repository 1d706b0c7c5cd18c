# What commands can do, beyond the operations in operations.yaml. docs/knowledge.md explains the notation.
# Of one program's forms with the same effect, findings show the first that a rule lets through.

programs:
  git:
    subcommands: 1
    options: [-C:<.>, -c:<core.quotepath=off>, --no-pager, --git-dir:<.git>, --work-tree:<.>, -P, --paginate]
    narrower: git commit *
  gh: {subcommands: 2, narrower: gh pr view *}
  npm: {subcommands: 1, flags-anywhere: true, options: [--prefix:<.>, --silent, -w|--workspace:<web>], narrower: npm test *}
  pnpm: {subcommands: 1, flags-anywhere: true, options: [-r|--recursive, --filter|-F:<web>, -C|--dir:<.>], narrower: pnpm test *}
  yarn: {subcommands: 1, options: [--cwd:<.>], narrower: yarn test *}
  bun: {subcommands: 1, narrower: bun test *}
  deno: {subcommands: 1, narrower: deno test *}
  npx: {options: [-p|--package:<typescript>], narrower: npx tsc *}
  bunx: {narrower: bunx tsc *}
  node: {narrower: node --test *}
  python|python3|py: {narrower: python3 -m pytest *}
  pip|pip3: {subcommands: 1, options: [-q|--quiet]}
  uv:
    subcommands: 1
    options: [-q|--quiet, --directory:<.>, --project:<.>]
    narrower: uv run pytest *
  uvx: {options: [--from|--with:<ruff>], narrower: uvx ruff *}
  poetry: {subcommands: 1, options: [-q|--quiet], narrower: poetry run pytest *}
  cargo: {subcommands: 1, options: [-q|--quiet, --locked, --offline], narrower: cargo test *}
  go: {subcommands: 1, flag-style: go, narrower: go test *}
  bundle: {subcommands: 1, narrower: bundle exec rspec *}
  make|just|task: {subcommands: 1, options: [-C:<.>]}
  docker|podman:
    subcommands: 1
    fixed-order: true
    options: [--context:<default>, --log-level:<error>]
    narrower: docker ps *
  docker-compose: {subcommands: 1, options: [-f|--file:<compose.yaml>], narrower: docker-compose logs *}
  kubectl: {subcommands: 1, flags-anywhere: true, options: [-n|--namespace:<prod>, --context:<prod>], narrower: kubectl get *}
  helm: {subcommands: 1, flags-anywhere: true, options: [-n|--namespace:<prod>, --kube-context:<prod>], narrower: helm list *}
  terraform|tofu: {subcommands: 1, fixed-order: true, flag-style: go, options: [-chdir=infra], narrower: terraform plan *}
  aws: {subcommands: 2, flags-anywhere: true, options: [--profile:<prod>, --region:<us-east-1>], narrower: aws s3 ls *}
  gcloud: {subcommands: 3, flags-anywhere: true, options: [--project:<prod>]}
  az: {subcommands: 2}
  brew|pipx|pipenv|pdm|hatch|conda|gem|composer|dotnet|rustup|nix|direnv|mise|volta: {subcommands: 1}
  systemctl|pulumi|cdk|vercel|netlify|firebase|fly|heroku|wrangler|supabase|prisma|playwright: {subcommands: 1}
  sed: {options: [-e|--expression:<s/old/new/>]}
  fd: {executes: [-x, --exec, -X, --exec-batch]}
  find: {flag-style: words, executes: [-exec, -execdir, -ok, -okdir], options: [-name|-iname|-path:<notes.txt>, -type:<f>, -maxdepth:<1>]}
  ssh|docker|podman|docker-compose|kubectl|wsl: {remote: true}
  java|sqlite3|duckdb: {flag-style: words}
  perl: {options: [-M|-m:<strict>, -I:<lib>]}
  npm|pnpm|yarn|prisma|vercel|netlify|firebase|wrangler|supabase|cdk|serverless|sst|rimraf|tsx|ts-node|bun: {ecosystem: node}
  pip|pip3|twine|poetry|hatch|pdm|flit|pipx|uv|tox|nox: {ecosystem: python}
  curl:
    options: [-X|--request:<GET>, -H|--header:<Accept:text/plain>, -o|--output:<page.html>, -u|--user:<deploy>,
      -d|--data|--data-binary:<@notes.txt>, -w|--write-out:<done>]
  psql|mysql|mariadb: {options: [-h:<localhost>, -U|-u:<deploy>, -d:<app>]}
  ssh: {options: [-i:<key.pem>, -p:<22>, -o:<BatchMode=yes>, -l:<deploy>]}
  sudo|doas: {options: [-u:<root>]}
  env: {options: [-u:<DEBUG>, -C:<.>]}
  nice: {options: [-n:<10>]}
  xargs: {options: [-n:<1>, -I:<FILE>, -P:<4>]}
  timeout: {options: [-s:<KILL>, -k:<5>]}

commands:
  runs-as-root:
    - sudo|doas|pkexec ...<./script.sh>
    - su

  wipes-disk:
    - dd <if=/dev/zero> of=/dev/<sdb>
    - mkfs|mkfs.ext4|mkfs.xfs|mkfs.vfat|fdisk|sfdisk|parted|wipefs </dev/sdb>
    - diskutil eraseDisk|eraseVolume <APFS> <Empty> <disk2>

  changes-infrastructure:
    - terraform|tofu state rm|mv|push <aws_instance.web>
    - terraform|tofu import|taint|force-unlock <aws_instance.web>
    - terragrunt apply|destroy
    - pulumi up|destroy
    - cdk|sam|serverless|sst deploy
    - cdk destroy
    - serverless|sst remove
    - ansible-playbook <site.yaml>
    - kubectl patch|scale|edit|replace|create|set <deployment> <web>
    - kubectl drain|cordon <node-1>
    - kubectl rollout restart|undo <deployment/web>
    - helm upgrade|install <web> <./chart>
    - helm rollback <web>
    - aws ec2 terminate-instances|stop-instances <--instance-ids=i-0abc1234>
    - aws cloudformation delete-stack|deploy <--stack-name=prod>
    - aws rds delete-db-instance <--db-instance-identifier=prod>
    - aws dynamodb delete-table <--table-name=users>
    - aws lambda delete-function|update-function-code <--function-name=api>
    - aws iam delete-user|create-access-key <--user-name=deploy>
    - gcloud projects delete <prod>
    - gcloud compute|sql instances delete <web>
    - gcloud run|app|functions deploy
    - az group|vm|webapp|aks delete <--name=prod>
    - heroku apps:destroy|pg:reset

  runs-code:
    # Interpreters and shells
    - python|python3|py|pypy|ipython <script.py>
    - python|python3|py -m ...python<some_module>
    - node|nodemon <script.js>
    - tsx|ts-node <script.ts>
    - bun run <script.ts>
    - bun -e|--eval:<'console.log(1)'>
    - deno run|eval <script.ts>
    - bash|sh|zsh|dash|ksh|fish|source <script.sh>
    - bash|sh|zsh|dash|ksh|fish -c ...<'./script.sh'>
    - pwsh|powershell <./script.ps1>
    - cmd /c|/C|//c ...<script.bat>
    - ruby <script.rb>
    - perl <script.pl>
    - php <script.php>
    - php -r:<'echo 1;'>
    - lua <script.lua>
    - Rscript <script.R>
    - julia <script.jl>
    - java <Script.java>
    - java -jar:<app.jar>
    - osascript <script.scpt>
    - go run <script.go>
    # Runners
    - npx|bunx|pnpx ...node<some-package>
    - npx -c|--call ...<'./script.sh'>
    - uvx ...python<some-package>
    - npm exec|x ...node<some-package>
    - pnpm|yarn dlx ...node<some-package>
    - bun x ...node<some-package>
    - pipx run ...python<some-package>
    - uv tool run ...python<some-package>
    - uv|poetry|pipenv|pdm|hatch|conda|pixi|volta|devbox run ...<./script.sh>
    - pnpm|yarn|bundle|asdf|rbenv|pyenv exec ...<./script.sh>
    - mise exec|x -- ...<./script.sh>
    - direnv exec <.> ...<./script.sh>
    - rustup run <stable> ...<./script.sh>
    - nix run <github:example/tool>
    - nix develop|shell --command|-c:<./script.sh>
    - nix-shell --run:<./script.sh>
    - docker|podman run <alpine>
    - docker|podman exec <web> ...<./script.sh>
    - docker compose run|exec <web> ...<./script.sh>
    - docker-compose run|exec <web> ...<./script.sh>
    - kubectl exec <web> -- ...<./script.sh>
    - ssh <example.com> ...<./script.sh>
    # Wrappers
    - env|xargs|nohup|time|nice|command|exec|eval|watch|setsid|stdbuf|ionice|strace ...<./script.sh>
    - caffeinate|watchexec|hyperfine|parallel|cross-env|wsl|xvfb-run ...<./script.sh>
    - timeout|gtimeout <60> ...<./script.sh>
    - flock <app.lock> ...<./script.sh>
    # Programs that take a command as configuration
    - git -c:<core.fsmonitor=./script.sh> <status>
    - gh extension exec|install <some-extension>
    - tmux new-session|new <./script.sh>

  runs-code-indirectly:
    - git rebase --exec=./script.sh|-x <main>
    - git fetch|pull|ls-remote|clone --upload-pack=./script.sh <../app>
    - git push --receive-pack=./script.sh|--exec <../app>
    - git grep --open-files-in-pager=./script.sh|-O <TODO>
    - git difftool --extcmd=./script.sh|-x
    - git bisect run <./script.sh>
    - git submodule foreach <./script.sh>
    - git config <core.fsmonitor> <./script.sh>
    - gh alias set <co> <checkout>
    - rg --pre=./script.sh <TODO>
    - fd -x|--exec|-X|--exec-batch:<./script.sh>
    - find <.> -exec|-execdir|-ok|-okdir:<./script.sh> <{}> <+>
    - sed -f|--file:<script.sed> <notes.txt>
    - awk|gawk -f|--file:<script.awk> <notes.txt>
    - tar --to-command=./script.sh|--use-compress-program|--checkpoint-action <-xf> <app.tar>
    - sort --compress-program=./script.sh <notes.txt>
    - rsync --rsh=./script.sh|-e <src> <example.com:src>
    - go test -exec=./script.sh|-toolexec
    - cargo --config:<build.rustc-wrapper=./script.sh> <build>
    - sqlite3|duckdb -init|-cmd:<script.sql>
    - npm init|create <some-package>
    - pnpm|yarn|bun create <some-package>
    - go install <example.com/tool@latest>
    - pipx install <some-package>
    - brew install|reinstall <some-package>
    - composer require <example/package>
    - claude <--print> <hello>

  runs-project-script:
    - npm|pnpm|yarn run|run-script <deploy>
    - npm|pnpm|yarn start
    - pnpm|yarn build|dev|lint|typecheck|format
    - deno task <deploy>
    - composer run|run-script <deploy>
    - make|just|task|rake <deploy>
    - gradle|./gradlew|mvn|./mvnw <deploy>
    - tox|nox
    - cargo|dotnet run
    - go generate

  loses-work:
    - git checkout -B:<main>
    - git switch -C|--force-create:<main>
    - git branch -f|--force <main>
    - git branch -M <main>
    - git branch -C <main>
    - git tag -f|--force <v1.0>
    - git clean
    - git remote remove|rm <origin>
    - gh pr close --delete-branch|-d <1>
    - gh repo sync --force
    - gh secret|variable|run|cache|label delete <example>
    - rm|unlink|shred <notes.txt>
    - rimraf <build>
    - truncate <--size=0> <notes.txt>
    - dd <if=/dev/zero> of=<notes.txt>
    - rsync --delete <src/> <backup/>
    - crontab -r
    - docker container|image|builder prune
    - kind delete cluster
    - psql -c|--command:<'DROP TABLE users'>
    - psql -f|--file:<drop.sql>
    - psql <app>
    - mysql|mariadb -e|--execute:<'DROP TABLE users'>
    - mysql|mariadb <app>
    - sqlite3|duckdb <app.db> <'DROP TABLE users'>
    - mongo|mongosh <drop.js>
    - redis-cli flushall|flushdb|FLUSHALL|FLUSHDB
    - dropdb <app>
    - prisma migrate reset
    - prisma db push --force-reset|--accept-data-loss
    - supabase db reset

  publishes:
    - gh repo create|edit|rename|archive <example/app>
    - gh release upload|edit <v1.0>
    - gh pr|issue create|comment
    - gh gist create <notes.txt>
    - gh workflow run <deploy.yaml>
    - vercel|netlify|firebase|fly|wrangler deploy
    - npm deprecate|dist-tag|owner <left-pad>
    - cargo yank

  reaches-network:
    - curl|wget|xh|http|https|aria2c <https://example.com>
    - nc|ncat|netcat|telnet <example.com> <80>
    - socat <STDIO> <TCP:example.com:80>
    - ssh|sftp|ftp <example.com>
    - scp|rsync <notes.txt> <example.com:notes.txt>

  reads-secrets:
    - printenv
    - gh auth token
    - gh auth status --show-token|-t
    - git credential fill
    - aws configure get|export-credentials
    - aws secretsmanager get-secret-value <--secret-id=prod>
    - aws ssm get-parameter|get-parameters --with-decryption
    - gcloud auth print-access-token
    - az account get-access-token
    - kubectl get secret|secrets
    - kubectl config view --raw
    - security find-generic-password|find-internet-password|dump-keychain
    - op read <op://vault/item/password>
    - vault read|kv
