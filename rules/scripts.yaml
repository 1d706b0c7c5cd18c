# Project scripts: the files that define them, and the programs that run them. See docs/scripts.md.

# For each kind, its files in the order in which the runner looks for them.
files:
  package: [package.json]
  make: [GNUmakefile, makefile, Makefile]
  just: [justfile, Justfile, .justfile, JUSTFILE]
  mise: [mise.local.toml, .mise.local.toml, mise.toml, .mise.toml, mise/config.toml, .mise/config.toml,
    .config/mise.toml, .config/mise/config.toml, mise-tasks, .mise-tasks, mise/tasks, .mise/tasks, .config/mise/tasks]
  task: [Taskfile.yml, taskfile.yml, Taskfile.yaml, taskfile.yaml, Taskfile.dist.yml, Taskfile.dist.yaml]

# run        What stands between the program and a script's name; "" for nothing
# own        The program's own subcommands, which no script of that name replaces
# verbs      Subcommands that stand for a script
# hooks      Subcommands that run these scripts too, if there are any
# tools      A name that is no script's starts a package's program
# several    What stands between the names of two scripts in one command
# flags-follow  Flags behind a script's name are still the runner's
# folder     Flags whose value is the folder to run in
# valued     Other flags that take the next word
# members    Flags and words that run the script in packages of a workspace, and whether they name one
# elsewhere  Flags that take the scripts from another file
# inert      Flags with which no script runs
runners:
  npm:
    kind: package
    run: [run, run-script]
    flags-follow: true
    verbs: {test: test, t: test, tst: test, start: start, stop: stop, restart: restart}
    hooks: &lifecycle
      ci: &install [preinstall, install, postinstall, prepare]
      install: *install
      i: *install
      pack: [prepack, prepare, postpack]
      publish: [prepublishOnly, prepack, prepare, publish, postpublish]
      version: [preversion, version, postversion]
    folder: [--prefix, -C]
    valued: [--loglevel]
    members: {-w: true, --workspace: true, -ws: false, --workspaces: false}
    inert: [--help]
  pnpm:
    kind: package
    run: [run, run-script, ""]
    tools: true
    own: [add, audit, config, create, dedupe, deploy, dlx, doctor, env, exec, fetch, i, import, init, install, link,
      list, ls, outdated, pack, patch, prune, publish, rebuild, remove, rm, root, setup, store, up, update, version, why]
    verbs: {t: test}
    hooks: *lifecycle
    folder: [-C, --dir]
    members: {--filter: true, -F: true, -r: false, --recursive: false}
    inert: [--help]
  yarn:
    kind: package
    run: [run, ""]
    tools: true
    own: [add, audit, bin, cache, config, create, dedupe, dlx, exec, global, info, init, install, link, list, node,
      npm, outdated, pack, patch, publish, remove, set, up, upgrade, version, why]
    hooks: *lifecycle
    folder: [--cwd]
    members: {workspace: true, workspaces: false, foreach: false}
    inert: [--help]
  bun:
    kind: package
    run: [run, ""]
    tools: true
    own: [add, audit, build, create, exec, i, info, init, install, link, outdated, patch, pm, publish, remove, repl,
      rm, test, update, upgrade, why, x]
    hooks: *lifecycle
    folder: [--cwd]
    members: {--filter: true, -F: true}
    inert: [--help]
  run-s: &run-all {kind: package, run: [""], several: ""}
  run-p: *run-all
  npm-run-all: *run-all
  make: &make
    kind: make
    flags-follow: true
    run: [""]
    several: ""
    folder: [-C, --directory]
    valued: [-I, -o, -W]
    elsewhere: [-f, --file, --makefile, -E, --eval]
    inert: [-n, --dry-run, --just-print, --recon, -q, --question, -v, --version, -h, --help]
  gmake: *make
  just:
    kind: just
    run: [""]
    several: ""
    elsewhere: [-f, --justfile, -d, --working-directory, -g, --set, --shell, -c, --command, --choose]
    inert: [-l, --list, -n, --dry-run, -s, --show, --summary, --dump, --evaluate, --variables, --fmt, --init,
      --groups, -V, --version, -h, --help]
  mise:
    kind: mise
    run: [run, r, tasks run, ""]
    own: [activate, alias, bin-paths, cache, config, current, deactivate, doctor, e, en, env, exec, fmt, generate, help,
      i, implode, install, latest, link, list, lock, ls, ls-remote, outdated, plugins, prune, registry, reshim, search,
      self-update, set, settings, shell, sync, t, tasks, tool, trust, u, uninstall, unset, unuse, up, upgrade, use,
      version, w, watch, where, which, x]
    several: ":::"
    folder: [-C, --cd]
    valued: [-j, --jobs, -o, --output, -t, --tool]
    elsewhere: [-E, --env, -s, --shell]
    inert: [-n, --dry-run, -V, --version, -h, --help]
  task:
    kind: task
    flags-follow: true
    run: [""]
    several: ""
    folder: [-d, --dir]
    valued: [-o, --output, -C, --concurrency]
    elsewhere: [-t, --taskfile, -g, --global]
    inert: [-l, --list, -a, --list-all, -n, --dry, --summary, -i, --init, --version, -h, --help]

# The rest are Python regexes that must match in full.

# Names of the scripts that test, lint, format or build. Where no file defines one, it counts as harmless.
conventional: '(?!.*(deploy|publish|release|push|upload|migrat|reset|prod|db))((ci|unit|e2e)[:_-])?(tests?|lint|checks?|type[-_:]?check|types|tsc|format|fmt|build|compile|vet|clippy|coverage|cover|e2e|bench)([:_-][\w:.-]+)?'

# Paths of build output and temporary files. A script that deletes them loses no work.
disposable: '(?!.*\.\.)(?:((/private|/var)?/tmp|\$\{?\w*(?i:te?mp)\w*\}?)(?<!^/tmp)(/.*)?|/tmp/.+|(?![/~$])(.*/)?((\./)?(lib|bin|es|esm|cjs|obj|site|vendor|logs?)|_?(build|dist|out|output|target|coverage|generated|te?mp|cache)([._-][\w.*-]*)?|node_modules|__pycache__|htmlcov|\.?venv|_site|storybook-static|test-results|playwright-report|\.(next|nuxt|output|turbo|svelte-kit|astro|vite|docusaurus|gradle|build|te?mp|tox|nox|eggs|hypothesis|nyc_output|coverage[^/]*|[\w-]*cache|DS_Store)|[^/]*(\.(egg-info|egg|py[cod]|py\[\w+\]|o|a|so|d|obj|class|exe|dll|dylib|wasm|map|tsbuildinfo|tgz|whl|log|out|te?mp|bak|prof|test|aux)|~))(/.*)?)'
deleting: rm|rimraf|del|del-cli|rmdir|unlink|premove
copying: cp|mv|ln|install|tee|cpy|cpx|copyfiles  # within the project, these are steps of a build
shell-words: set|shopt|export|local|declare|readonly|unset|shift|read|exit|return|break|continue|:|\[|\[\[

# The programs that start a script file, by its suffix. A policy on such a file covers each of them.
started_by: {.sh: [bash, sh, zsh], .py: [python, python3], .js: [node]}
