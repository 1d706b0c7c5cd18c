# JavaScript's runtimes, package managers and tools. Installing and publishing are in ../operations.yaml.

programs:
  npm:
    subcommands: 1
    flags-anywhere: true
    options: [--prefix:<.>, --silent|-s, -w|--workspace:<web>, --workspaces, -g|--global]
    narrower: npm test *
  pnpm:
    subcommands: 1
    flags-anywhere: true
    options: [-r|--recursive, --filter|-F:<web>, -C|--dir:<.>, -w|--workspace-root, --silent|-s]
    narrower: pnpm test *
  yarn: {subcommands: 1, options: [--cwd:<.>, --silent|-s], narrower: yarn test *}
  bun: {subcommands: 1, narrower: bun test *}
  deno: {subcommands: 1, narrower: deno test *}
  npx: {options: [-p|--package:<typescript>, -y|--yes, --no-install], narrower: npx tsc *}
  bunx: {narrower: bunx tsc *}
  node: {narrower: node --test *}
  playwright|cypress|turbo|nx|lerna|changeset|pm2|vsce: {subcommands: 1, ecosystem: node}
  corepack|volta|nvm|fnm: {subcommands: 1}
  npm|pnpm|yarn|rimraf|tsx|ts-node|bun|semantic-release|release-it: {ecosystem: node}

commands:
  runs-code:
    - node|nodemon <script.js>
    - tsx|ts-node|zx|vite-node <script.ts>
    - bun run <script.ts>
    - bun -e|--eval:<'console.log(1)'>
    - deno run|eval|serve|repl <script.ts>
    - npx|bunx|pnpx ...node<some-package>
    - npx -c|--call ...<'./script.sh'>
    - npm exec|x ...node<some-package>
    - pnpm|yarn dlx ...node<some-package>
    - bun x ...node<some-package>
    - pnpm|yarn exec ...<./script.sh>
    - volta run ...<./script.sh>
    - cross-env ...<./script.sh>
    - nvm|fnm|lerna exec|run <./script.sh>
    - npm explore <left-pad>
    - yarn node <script.js>
    - concurrently <./script.sh>
    - pm2 start <script.js>
    - bun exec|repl <./script.sh>
  runs-code-indirectly:
    - npm init|create *<some-package>
    - pnpm|yarn|bun create <some-package>
    - npm|pnpm|yarn|bun update|up|upgrade|rebuild|link
    - npm audit fix
    - npm install-test|it
    - yarn $
    - yarn install
    - deno install|add <npm:left-pad>
    - playwright|cypress install|install-deps
    - npm ln|rb|cit|install-ci-test
    - bun a <left-pad>
    - create-react-app|create-vite|create-next-app|shadcn <app>
  runs-project-script:
    - npm|pnpm|yarn run|run-script <deploy>
    - npm|pnpm|yarn start
    - pnpm|yarn build|dev|lint|typecheck|format
    - npm stop|restart
    - yarn workspace|workspaces <web> <deploy>
    - deno task <deploy>
    - turbo|nx run|run-many|affected|dev|serve <deploy>
  loses-work:
    - rimraf <build>
  publishes:
    - npm deprecate <left-pad> <old>
    - npm dist-tag|owner|access|team|org add|rm|set|grant|revoke|create|destroy <left-pad>
    - deno|lerna|changeset|vsce publish
    - nx release
    - semantic-release|release-it
  reads-secrets:
    - npm token create
  harmless:
    - npm test|t|ls|list|view|info|outdated|audit|explain|why|search|pack|ci|whoami|show|v|ll|la|fund|doctor|ping
    - npm root|prefix|bin|docs|repo|bugs|query|diff|sbom|dedupe|prune|get|help-search|find-dupes
    - npm|pnpm|yarn config get|list|ls
    - npm pkg get
    - npm cache verify|ls|clean
    - npm dist-tag|owner|access|team|org|token ls|list
    - npm|pnpm|yarn|bun init
    - npm version $
    - pnpm|yarn test|list|why|outdated|audit|info|ls|view|licenses|pack|bin|root|dedupe
    - pnpm store path|status|prune
    - yarn cache list|dir|clean
    - yarn workspaces list|info
    - npm|pnpm|yarn|bun publish --dry-run
    - npm|pnpm|yarn|bun|tsx|nvm -v $
    - bun test|build|outdated|audit|why|info
    - bun pm ls|bin|cache|hash
    - deno test|check|lint|fmt|info|doc|bench|coverage|compile|cache|types|outdated
    - node --test|--check|-c|-v
    - tsc|vue-tsc|tsgo|eslint|prettier|biome|stylelint|markdownlint|markdownlint-cli2|oxlint|oxfmt|dprint|standard|xo
    - jest|vitest|mocha|ava|jasmine|karma|svelte-check|knip|depcheck|madge|publint|cspell|typedoc|jsdoc|htmlhint
    - webpack|rollup|esbuild|tsup|parcel|swc|babel|sass|postcss|tailwindcss|terser|ncu|npm-check-updates
    - playwright test|show-report|show-trace
    - cypress run|verify|info|version
    - turbo|nx build|test|lint|typecheck|ls|graph|show|report|list
    - turbo run build|test|lint|typecheck
    - lerna ls|list|changed|diff|info
    - changeset status|add
    - vsce package|ls
    - pm2 list|ls|status|logs|show|describe|monit|jlist
    - nvm|fnm|volta ls|list|current|which|ls-remote|list-remote|use|version
    - npm s|se|find|ddp|shrinkwrap|stars|completion|tst|clean-install|home|issues
    - npm c|profile get|list
    - pnpm|yarn licenses|plugin|env list|ls
    - yarn check|versions|explain
    - bun list
    - yarn npm info|audit|whoami

incidental:
  loses-work:
    - npm|pnpm|yarn|bun uninstall|remove|rm|un|unlink <left-pad>
    - npm|pnpm|yarn|lerna|changeset version *<patch>
    - npm pkg set|delete|fix <name>
  changes-machine:
    - npm|pnpm|yarn config set|delete|edit <registry>
    - npm|pnpm|yarn login|logout|adduser|set
    - corepack enable|disable|prepare|use|install
    - nvm|fnm|volta install|uninstall|alias|default|pin <22>
    - pm2 stop|restart|reload|delete|kill|flush|save|startup
    - npm c|profile set|delete|edit <registry>
    - npm set <registry>
    - npm token revoke <1>

as-typed:
  runs-code:
    - node --test --import|--require|-r|--loader:<./script.js>
    - bun *.ts|*.js|*.tsx|*.mjs<script.ts>
  runs-code-indirectly:
    - npm|pnpm test|t|run|run-script|start --script-shell|--node-options:<./script.sh>
  reads-secrets:
    - npm|pnpm|yarn config get *_auth*<//registry.example.com/:_authToken>
