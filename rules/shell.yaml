# How Claude Code reads a Bash command, as observed. The commands that need no rule are in shell-read-only.yaml.
# In a pattern over arguments, \0 comes before each argument.

# A longer line is not parsed.
longest_line: 10000

# Text that bash and zsh may read differently. A line that has any of it is not analysed.
ambiguous_text:
  a backslash before a blank or inside a word: '\\[ \t]|[^ \t\n\\]\\\n'
  an unusual space or a control character: '[\x00-\x08\x0b-\x1f\x7f\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]'
  a form that zsh expands: '~\[|(^|[\s;&|])=[A-Za-z_]|<\d*-\d*>|\$(HOME|PWD)(\[|:[A-Za-z&])'

# An allow rule matches behind these assignments, if the value is a plain word.
harmless_variables: [
  ANTHROPIC_API_KEY, BLOCKSIZE, BLOCK_SIZE, CGO_ENABLED, CHARSET, CI, CLICOLOR, CLICOLOR_FORCE, COLORTERM, COLUMNS,
  DEBIAN_FRONTEND, FORCE_COLOR, GCC_COLORS, GIT_TERMINAL_PROMPT, GO111MODULE, GOARCH, GOEXPERIMENT, GOOS, GREP_COLOR,
  GREP_COLORS, LANG, LANGUAGE, LC_ALL, LC_TIME, LINES, LSCOLORS, LS_COLORS, NODE_ENV, NO_COLOR, PYTEST_DEBUG,
  PYTEST_DISABLE_PLUGIN_AUTOLOAD, PYTHONDONTWRITEBYTECODE, PYTHONUNBUFFERED, RUST_BACKTRACE, RUST_LOG, TERM,
  TIME_STYLE, TZ]

# These may stand inside a double-quoted string that has text of its own. Only $HOME may stand alone.
shell_variables: [
  BASHPID, BASH_VERSION, EUID, HISTFILE, HOSTNAME, IFS, LINENO, LOGNAME, OLDPWD, PATH, PPID, PWD, RANDOM, SECONDS,
  SHELL, SHLVL, TMPDIR, UID, USER, "?", "$", "#", "-"]

# Setting one of these for the rest of the line prompts.
steering_variables: '(?i:path|cdpath)|HOME|SHELL|TMPDIR|(BASH_)?ENV|(DY)?LD_\w+'

# Programs that start the command in their arguments. Guards see through all of them.
#   kind      transparent: allow rules see through it too; followed: only the checks on arguments and files do
#   valued    options that take the next word;  inert: options with which nothing is started
#   operands  words between the options and the command;  assigns: NAME=value words may come there
#   form      the wrapper's own arguments, each followed by a blank; any other form prompts
wrappers:
  timeout:
    kind: transparent
    valued: [-k, -s, --kill-after, --signal]
    operands: 1
    form: '((--foreground|--preserve-status|--verbose|-v|(-[ks] ?|--(kill-after|signal)[ =])[\w.+-]+) )*(\d+(\.\d+)?[smhd]? )?'
  time: {kind: transparent, assigns: true, form: ''}
  nice: {kind: transparent, valued: [-n], form: '(-n -?\d+ |-\d+ )?'}
  nohup: {kind: transparent, form: ''}
  stdbuf: {kind: transparent, valued: [-i, -o, -e], form: '(-[ioe] ?\w+ |--(input|output|error)=\w+ )*'}
  command: {kind: transparent, inert: [-v, -V]}
  builtin: {kind: transparent}
  noglob: {kind: transparent}
  env: {kind: followed, valued: [-u, -C, --unset, --chdir], assigns: true, form: '(-[i0v] |-u \S+ |[^-\s][^=\s]*=[^\0]*? )*+'}
  sudo: {kind: opaque, valued: [-u, -g, -h, -p, -C, -D, -R, -T, -U, --user, --group], assigns: true}
  doas: {kind: opaque, valued: [-u, -C]}
  pkexec: {kind: opaque, valued: [--user]}
  xargs: {kind: opaque, valued: [-a, -d, -E, -I, -L, -n, -P, -s]}
  exec: {kind: opaque, valued: [-a]}
  nocorrect: {kind: opaque}
  watch: {kind: opaque, valued: [-n, --interval]}
  setsid: {kind: opaque}
  ionice: {kind: opaque, valued: [-c, -n]}
  flock: {kind: opaque, valued: [-w, -E], operands: 1}
  taskset: {kind: opaque, operands: 1}
  chrt: {kind: opaque, operands: 1}
  strace: {kind: opaque, valued: [-e, -o, -p, -s]}
  ltrace: {kind: opaque, valued: [-e, -o, -p, -s]}
  unshare: {kind: opaque}
  nsenter: {kind: opaque, valued: [-t]}
  script: {kind: opaque}
  # What is left of a broken loop or condition.
  do: {kind: opaque}
  then: {kind: opaque}
  else: {kind: opaque}

# No wildcard allows a command that is named by a keyword, a builtin that evaluates text, or a launcher with arguments.
keywords: [case, do, done, elif, else, esac, fi, for, function, if, in, select, then, until, while]
evaluators: [
  ".", alias, autoload, bind, complete, coproc, emulate, enable, eval, exec, hash, let, mapfile, nocorrect, readarray,
  repeat, setopt, shopt, source, trap, unsetopt, zmodload]
launchers: [chrt, flock, ionice, ltrace, nsenter, script, setsid, strace, taskset, unshare, watch]

# Nor does a wildcard allow these arguments. `hint` is text that every match holds, which saves trying the pattern.
unsafe_arguments:
  "*":
    - {what: a path to a process's environment, hint: /environ, pattern: '/proc/[^\0]*/environ'}
    - {what: a quoted line that starts with `#`, hint: "\n", pattern: '\n[ \t]*#'}
  find:
    - what: an action of `find` that runs commands or changes files
      pattern: '(?<!name)(?<!path)\0-(exec|execdir|ok|okdir|delete|fprint0?|fprintf|fls|files0-from)(\0|$)'
  awk: &awk
    - {what: an awk program that can run commands, pattern: 'system\s*\(|@(load|include)|(?<!\|)\|&?\s*(getline|")'}
    - {what: an awk program that is given by an option, pattern: '\0(-[feEil]|--(file|source|exec|include|load))'}
  gawk: *awk
  mawk: *awk
  nawk: *awk
  jq:
    - what: a jq program that can load files or run commands
      pattern: '\bsystem\s*\(|\b(include|import)\s*"|\0(-[fL]|--(from-file|rawfile|slurpfile|library-path))(\0|=|$)'
  xargs:
    - {what: arguments that `xargs` adds to `find` or `jq`, pattern: '^\0(find|jq)(\0|$)'}
  set:
    - {what: a shell option that changes how commands are read, pattern: '^\0-[A-Za-z]*[ak]'}
  unset:
    - {what: the removal of a variable that steers the shell, pattern: '\0(PATH|HOME|IFS)(\0|$)'}
  export: &declaration
    - what: a declaration that is not of a plain name and a fixed value
      pattern: '\0(?!-[fnprx]+(\0|$)|(?!IFS=)[A-Za-z_]\w*(=[^\0$`]*)?(\0|$))'
  declare: *declaration
  typeset: *declaration
  local: *declaration
  readonly: *declaration

# Nor an unquoted wildcard among the arguments of these: a file's name could become an action or a program.
steered_by_names: [awk, find, gawk, mawk, nawk]

# A line with one of these words in command position has no read-only commands.
ornate_words: [declare, export, local, readonly, time, typeset]

# The options of git that come before its subcommand and take the next word.
git_options: {valued: [-C, -c, --git-dir, --work-tree]}

# Commands whose operands are checked against Read and Edit rules and the working directories.
#   writes        its operands are written;  reads: which of them are read as well
#   script        its first operand is a pattern or program, unless one of these options gives that
#   valued        options that take words which are not files;  file_options: options that take a file
#   stops         every word after the first operand is taken for a file, options too
#   default       what it reads when it has no operand;  any_folder: /bin/rm counts as rm
file_commands:
  base64: &reader {reads: all}
  cat: *reader
  cmp: *reader
  comm: *reader
  diff: *reader
  expand: *reader
  file: *reader
  find: *reader
  fmt: *reader
  fold: *reader
  head: *reader
  hexdump: *reader
  md5sum: *reader
  nl: *reader
  numfmt: *reader
  od: *reader
  pr: *reader
  rev: *reader
  sha1sum: *reader
  sha256sum: *reader
  sort: *reader
  stat: *reader
  strings: *reader
  tac: *reader
  tail: *reader
  tsort: *reader
  unexpand: *reader
  uniq: *reader
  wc: *reader
  git diff: *reader
  cd: {default: ["~"]}
  ls: {default: ["."]}
  column: {valued: {-s: 1, -o: 1, -c: 1}}
  cut: {valued: {-d: 1, -f: 1, -c: 1, -b: 1}}
  paste: {valued: {-d: 1}}
  grep: &grep
    stops: true
    script: [-e, -f, --regexp, --file]
    file_options: [-f, --file]
    valued: {-e: 1, -m: 1, -A: 1, -B: 1, -C: 1, --regexp: 1, --include: 1, --exclude: 1, --exclude-dir: 1, --max-count: 1}
  egrep: *grep
  fgrep: *grep
  git grep: *grep
  rg:
    stops: true
    script: [-e, -f, --regexp, --file]
    file_options: [-f, --file]
    valued: {-e: 1, -g: 1, -m: 1, -r: 1, -t: 1, -A: 1, -B: 1, -C: 1, -T: 1, --regexp: 1, --glob: 1, --type: 1, --max-depth: 1}
    default: ["."]
  awk: &awk_files {script: [-f], file_options: [-f], valued: {-F: 1, -v: 1}}
  gawk: *awk_files
  jq: {script: [-f], valued: {--arg: 1, --argjson: 1, --indent: 1}}
  sed: {writes: true, reads: all, script: [-e, -f, --expression], file_options: [-f], valued: {-e: 1, --expression: 1}}
  cp: &copier {writes: true, reads: sources, any_folder: true}
  mv: *copier
  rm: &remover {writes: true, any_folder: true}
  rmdir: *remover
  mkdir: &writer {writes: true}
  tee: *writer
  touch: *writer

# An allow rule matches behind a bare `xargs`, but not for these: the added words could make them write or run.
not_behind_xargs: [
  awk, base64, cd, cp, file, gawk, git diff, git grep, ln, mkdir, mv, rg, rm, rmdir, sed, sort, tee, touch, uniq]

# A wildcard in the path of a program, or of the script that one of these runs, does not stand for `..`.
interpreters: [bash, node, perl, php, python, python3, ruby, sh, zsh]

# Nothing lets these remove the root, a top-level folder, the home folder or a folder that holds the project.
removers: [rm, rmdir]
# That holds in the script that one of these is given with -c as well.
shells: [bash, dash, ksh, sh, zsh]

# Operands that are not checked as files.
standard_streams: {cat: [/dev/stdin], tee: [/dev/null, /dev/stdout, /dev/stderr]}

# Auto mode ignores an allow rule whose pattern is of this form.
suspended_in_auto_mode: >-
  (?x) \s*\*.* | (\S*/)?
  ( (bash|bunx?|deno|fish|lua|node|npx|perl|php|python[\d.]*|ruby|sh|tsx|zsh)(\ -[^*]*?)?
  | command|env|eval|exec|nice|nohup|ssh|sudo|time|timeout|xargs
  | (bun|npm|pnpm|yarn)\ (dlx|exec|run) ) [\ :]?\*

# What acceptEdits mode runs unasked inside the working directories, with a pattern over the arguments.
accepted_edits:
  cp: '(?s).*'
  mkdir: '(?s).*'
  rm: '(?s).*'
  rmdir: '(?s).*'
  touch: '(?s).*'
  sed: '(\0-[iEr])*\0s/[^/\0;]*/[^/\0;]*/[gpiI\d]*(\0[^-\0][^\0]*)*'

# From the documentation: a rule that names a cmdlet matches its aliases too.
powershell_aliases: {
  cat: Get-Content, cd: Set-Location, copy: Copy-Item, cp: Copy-Item, del: Remove-Item, dir: Get-ChildItem,
  echo: Write-Output, erase: Remove-Item, gc: Get-Content, gci: Get-ChildItem, iex: Invoke-Expression,
  irm: Invoke-RestMethod, iwr: Invoke-WebRequest, kill: Stop-Process, ls: Get-ChildItem, move: Move-Item,
  mv: Move-Item, ni: New-Item, ps: Get-Process, pwd: Get-Location, rd: Remove-Item, ri: Remove-Item, rm: Remove-Item,
  rmdir: Remove-Item, sls: Select-String, type: Get-Content}
