# How `permlint init` tells what a project is made of. Each stack's rules are in presets/, under its name.

# A stack's files, in the project's folder or one level down.
stacks:
  node: [package.json]
  python: [pyproject.toml, setup.py, setup.cfg, requirements*.txt, Pipfile]
  go: [go.mod]
  rust: [Cargo.toml]
  ruby: [Gemfile]
  php: [composer.json]
  java: [pom.xml, build.gradle, build.gradle.kts]
  dotnet: ["*.sln", "*.slnx", "*.csproj", "*.fsproj"]

# A rule that names one of these tools is offered only where the project uses it: this Python regex must be
# found in the names of those folders' files, one on each line, or in the text of a stack's file.
tools:
  npm: '(?s)\A(?!.*(^pnpm-lock|^yarn\.lock|^bun\.lock|"packageManager": *"[^n]))'
  pnpm: '^pnpm-lock|"pnpm@'
  yarn: '^yarn\.lock|"yarn@'
  bun: '^bun\.lock|"bun@'
  node: 'node --test'
  tsc: '^tsconfig|"typescript"'
  eslint: eslint
  prettier: prettier
  jest: '"jest"'
  vitest: vitest
  playwright: '@playwright/test'
  uv: '^uv\.lock|\[tool\.uv'
  poetry: '^poetry\.lock|\[tool\.poetry'
  pip|pip3|unittest: '(?s)\A(?!.*(^uv\.lock|^poetry\.lock))'
  ruff: ruff
  mypy: mypy
  pyright: pyright
  black: '\bblack\b'
  isort: '\[(tool\.)?isort|^\.isort|"isort|^isort'
  flake8: '^\.?flake8|\[flake8|"flake8'
  pylint: pylint
  golangci-lint: '^\.golangci'
  staticcheck: staticcheck
  nextest: nextest
  rspec: rspec
  rubocop: rubocop
  rails|bin/rails: '\brails\b'
  rake: ^Rakefile
  artisan: ^artisan
  vendor/bin/phpunit: phpunit
  vendor/bin/pest: pestphp
  vendor/bin/phpstan: phpstan|larastan
  vendor/bin/phpcs: phpcs|php_codesniffer
  vendor/bin/php-cs-fixer: php-cs-fixer
  vendor/bin/pint: laravel/pint
  mvn: '^pom\.xml'
  ./mvnw: ^mvnw
  gradle: '^build\.gradle'
  ./gradlew: ^gradlew

# The runners that init writes rules for, where the project uses them.
runners: [npm, pnpm, yarn, bun, make, just, mise, task]

# What publishes a stack's work.
grave:
  node: [npm publish, pnpm publish, yarn publish, bun publish]
  python: [uv publish, poetry publish, twine upload]
  rust: [cargo publish]
  ruby: [gem push]
  java: [mvn deploy, ./mvnw deploy, gradle publish, ./gradlew publish]
  dotnet: [dotnet nuget push]

# A script with such a name asks, even if permlint cannot tell what it does.
grave-name: '(?i)deploy|publish|release|destroy|wipe|nuke|\bdrop|reset|rollback'

secrets: {Read(.env): .env, Read(.env.*): .env.production}  # each deny, and a file that shows the need
templates: [.env.example, .env.sample, .env.template, .env.dist]  # these stay readable
