# The other languages, with their build tools and package managers.

programs:
  cargo: {subcommands: 1, options: [-q|--quiet, --locked, --offline], narrower: cargo test *}
  go: {subcommands: 1, flag-style: go, options: [-C:<.>], narrower: go test *}
  bundle: {subcommands: 1, narrower: bundle exec rspec *}
  gem|composer|dotnet|rustup|rbenv|rvm|mix|swift|dart|flutter|zig|cabal|stack|sbt|bazel|dlv|goreleaser|buf|forge: {subcommands: 1}
  mvn|./mvnw|mvnw:
    subcommands: 1
    flag-style: words
    options: [-q|--quiet|-B|--batch-mode|-U|-o|-am|-e|-X|-ntp|-DskipTests, -pl|-f|-P|-T|-s:<app>]
  gradle|./gradlew|gradlew:
    subcommands: 1
    options: [-q|--quiet|--no-daemon|--offline|--info|--stacktrace|--parallel|--continue, -p|-P|-D|--console:<app>]
  java|xcodebuild|cmake: {flag-style: words}
  perl: {options: [-M|-m:<strict>, -I:<lib>]}

commands:
  runs-code:
    - ruby|irb <script.rb>
    - perl <script.pl>
    - php <script.php>
    - php -r:<'echo 1;'>
    - lua|luajit <script.lua>
    - Rscript|R <script.R>
    - julia <script.jl>
    - java|jshell|kotlin|scala|groovy <Script.java>
    - java -jar:<app.jar>
    - elixir|iex|erl|runghc|ghci|tclsh|expect <script>
    - osascript <script.scpt>
    - go run <script.go>
    - bundle|rbenv exec ...<./script.sh>
    - rustup run <stable> ...<./script.sh>
    - mix|dart|zig run|eval <script>
    - dlv debug|exec|attach|test
    - gdb|lldb|valgrind <./app>
  runs-code-indirectly:
    - go test -exec=./script.sh|-toolexec
    - cargo --config:<build.rustc-wrapper=./script.sh> <build>
    - go install|get <example.com/tool@latest>
    - cargo add|binstall <serde>
    - composer require|update|upgrade|create-project|global <example/package>
    - bundle add|update <rake>
    - gem update <rake>
    - dotnet add <package> <Example>
    - dotnet tool|workload install|update|run <some-tool>
    - dart|flutter pub add|upgrade|global <example>
    - cabal|stack install <example>
    - composer|gem|dotnet exec <some-tool>
    - cpan|cpanm <Example>
    - cmake -P|-E:<script.cmake>
  runs-project-script:
    - composer run|run-script <deploy>
    - gradle|./gradlew|gradlew|mvn|./mvnw|mvnw|sbt <deploy>
    - cargo|dotnet|swift|flutter|cabal|stack|bazel run
    - cargo r|watch|make|xtask
    - dotnet watch
    - go generate|tool
    - mix phx.server
  loses-work:
    - dotnet ef database drop
  publishes:
    - cargo yank|owner|release
    - gem yank|owner <example>
    - mvn|./mvnw|mvnw deploy|release:perform|release:prepare|deploy:deploy-file|site-deploy
    - gradle|./gradlew|gradlew|sbt publish|publishPlugins|publishToSonatype|publishToMavenCentral|release|jib
    - dotnet nuget push|delete <app.nupkg>
    - dart|flutter pub publish
    - mix hex.publish
    - cabal|stack upload
    - goreleaser release
    - buf push
  harmless:
    - cargo check|build|test|clippy|fmt|doc|bench|tree|metadata|nextest|search|b|c|t|d|clean|fetch|update|version|info
    - cargo new|init|package|vendor|audit|deny|outdated|expand|machete|udeps|llvm-cov|tarpaulin|locate-project|pkgid
    - cargo generate-lockfile|verify-project|rustdoc|miri|insta|bloat
    - cargo +*<+nightly> check|build|test|clippy|fmt|doc|bench|udeps|miri
    - cargo publish --dry-run
    - cargo install --list
    - cargo|rustup -V $
    - rustup show|which|check|doc
    - rustup toolchain|target|component list
    - rustc|rustfmt|rustdoc|rust-analyzer
    - go build|test|vet|fmt|list|doc|version|env|clean|work|fix
    - go mod tidy|download|verify|graph|why|init|vendor|edit
    - go tool cover|pprof|trace|nm|objdump|vet
    - gofmt|goimports|gofumpt|golangci-lint|staticcheck|govulncheck|gosec|gopls|revive|gotestsum
    - goreleaser check|build
    - goreleaser release --snapshot
    - buf lint|format|build|breaking|generate
    - ruby -c|-v
    - rspec|rubocop|standardrb|brakeman|reek|erb_lint|bundler-audit|yard
    - bundle install|check|list|show|info|outdated|audit|lock|version|platform|doctor|env
    - gem list|search|info|which|contents|dependency|environment|env|outdated|specification|build|query
    - gem|bundle -v $
    - rbenv|rvm versions|version|which|list|current|info|use|local
    - perl -v
    - perldoc|prove|perltidy|perlcritic
    - php -l|-v|-m|-i|--ini
    - phpunit|phpstan|pest|psalm|phpcs|phpcbf|php-cs-fixer|pint|phpmd
    - composer install|show|info|outdated|validate|audit|why|why-not|depends|prohibits|licenses|search|diagnose|status
    - composer dump-autoload|dumpautoload|check-platform-reqs|list|about|fund|suggests|clear-cache|test
    - java -version
    - javac|javap|javadoc|jdeps|jps|jstack|kotlinc|ktlint|detekt|scalafmt|checkstyle
    - mvn|./mvnw|mvnw test|compile|package|verify|validate|clean|install|test-compile|site|dependency:*|help:*|*:check
    - mvn|./mvnw|mvnw spotless:apply|javadoc:javadoc|jacoco:report|versions:display-*
    - gradle|./gradlew|gradlew build|test|check|clean|tasks|dependencies|projects|properties|help|jar|bootJar|javadoc
    - gradle|./gradlew|gradlew detekt|dependencyInsight|wrapper|assemble*|compile*|lint*|test*|spotless*|ktlint*
    - gradle|./gradlew|gradlew *:test|*:build|*:check|*:dependencies|*:assemble*|*:compile*|*:lint*<:app:test>
    - gradle|./gradlew|gradlew|mvn|./mvnw|mvnw -v|-version $
    - sbt compile|test|clean|package|scalafmtAll
    - dotnet build|test|restore|format|clean|list|new|pack|publish|sln|msbuild
    - dotnet tool|workload|nuget|package list|restore|search
    - dotnet ef migrations list|add|script
    - dotnet --info|--list-sdks|--list-runtimes
    - mix test|compile|format|credo|dialyzer|docs|deps|deps.get|deps.tree|deps.compile|phx.routes|hex.outdated
    - swift|zig|cabal|stack|bazel build|test|fmt|format|version|query|info|clean
    - swift package resolve|describe|show-dependencies|clean|dump-package
    - swiftc|swiftlint|swiftformat|xcodebuild|ghc|hlint
    - dart|flutter analyze|test|format|build|doctor|devices|clean|compile|gen-l10n|create
    - dart|flutter pub get|outdated|deps
    - gcc|g++|cc|c++|clang|clang++|clang-format|clang-tidy|cppcheck|cmake|ctest|ninja|pkg-config|protoc|doxygen
    - nm|objdump|readelf|ldd|otool|size|c++filt|addr2line|luacheck|stylua
    - shellcheck|shfmt|actionlint|yamllint|yamlfmt|typos|zizmor|editorconfig-checker|taplo|vale|lychee
    - cargo rustc|read-manifest|report|msrv|semver-checks
    - cargo --list
    - composer init|browse|home
    - composer config -l|--list
    - bundle config list|get
    - bundle init|clean|binstubs|cache
    - dotnet ef dbcontext info|list
    - dotnet sdk check
    - forge build|test|fmt|coverage|snapshot

incidental:
  changes-infrastructure:
    - dotnet ef database update
  loses-work:
    - cargo|composer|bundle|dotnet remove|rm <example>
    - cargo fix
    - dotnet ef migrations remove
  publishes:
    - mvn|./mvnw|mvnw *<clean> <package> deploy|release:perform
    - gradle|./gradlew|gradlew *<clean> <build> publish|publishPlugins|release
  changes-machine:
    - cargo|gem uninstall|login|logout|cleanup <example>
    - rustup install|update|default|uninstall|override|self
    - rustup toolchain|target|component add|install|remove|uninstall <stable>
    - go env -w|-u <GOFLAGS>
    - rbenv|rvm install|uninstall|global <3.4>
    - composer self-update
    - dotnet tool|workload uninstall <some-tool>
    - cmake --install <build>
    - ninja install

as-typed:
  runs-code:
    - swift *.swift<script.swift>
    - dotnet *.dll<app.dll>
  runs-code-indirectly:
    - go build|vet -toolexec=./script.sh|-vettool
