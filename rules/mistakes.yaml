# What the checks on inert rules need to know of commands and folders.

# The inputs of Bash and PowerShell that a deny or ask can test, as in Bash(run_in_background:true).
shell_parameters: [timeout, description, run_in_background, dangerouslyDisableSandbox, allowed_domains]

# Programs whose arguments often hold a colon, so that `:*` inside a rule is meant as it stands.
colon_programs: [npm, pnpm, yarn, bun, npx, deno, nx, turbo, rake, rails, bundle, php, composer, mvn, mvnw,
  gradle, gradlew, task, just, make, mise, poe, docker, podman, heroku, chown, scp, rsync, curl, wget, lsof]

# After one of these words, ` :*` means an argument that starts with a colon: a port, or a ref to delete.
before_colon: [-i, -ti, origin, upstream]

# Commands that take the name of a package.json script next.
script_runners: [npm run, npm run-script, pnpm run, pnpm, yarn run, yarn, bun run, bun]

# Claude Code once saved each line of a script as a rule. These words start a fragment, never a command.
shell_keywords: [do, done, then, else, elif, fi, esac, for, while, until, if, case, EOF, '{', '}']

# A path that starts with one of these is meant to be absolute. `bin` and `lib` are as likely in a project.
root_folders: [etc, home, users, root, tmp, var, usr, opt, srv, mnt, media, private, volumes, library, system,
  applications, proc, sys, dev, boot, sbin, run, nix, snap, workspace, workspaces, windows, '~']

# These live in the home folder, where a relative pattern cannot reach.
home_folders: [.ssh, .aws, .gnupg, .kube, .azure, .docker, .config/gcloud, .config/gh, .password-store]

# Whole names that start with a dot. A backslash before one is a Windows separator, not an escape.
dot_names: [.env, .ssh, .aws, .gnupg, .kube, .azure, .docker, .config, .git, .github, .claude, .vscode, .npmrc, .netrc]

# Variables that people write in paths, with the anchor that they mean.
path_variables: {HOME: '~/', USERPROFILE: '~/', CLAUDE_PROJECT_DIR: /, PWD: ./, PROJECT_DIR: /, PROJECT_ROOT: /,
  workspaceFolder: /, TMPDIR: //tmp/}

# Claude Code writes its own notes under these without asking.
own_folders: [/.claude/plans/, /.claude/projects/, /.claude/agent-memory]

# Characters that come with pasting, outside quotes. All but those marked `anywhere` can be part of a path.
pasted:
  - {what: a no-break space where a blank is meant, pattern: '[\u00a0\u202f]', plain: ' '}
  - {what: an invisible character, pattern: '[\u200b\u2060\ufeff\u00ad]', plain: '', anywhere: true}
  - {what: a long dash where `--` is meant, pattern: '(?<= )[\u2013\u2014]-?(?=[a-z]{2})', plain: '--'}
