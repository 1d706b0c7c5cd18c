# The commands that Claude Code runs without a rule, as observed. Their files are still checked (shell.yaml).

# They stay read-only behind these wrappers.
wrappers: [builtin, command, noglob, timeout]

# Only these may have an unquoted wildcard among their arguments.
with_globs: [
  basename, cal, cat, cd, cmp, column, comm, cut, df, diff, dirname, du, echo, egrep, expand, fgrep, fmt, fold, grep,
  head, hexdump, ls, nl, od, paste, readlink, realpath, rev, stat, strings, tac, tail, tr, unexpand, wc]

# By command, with its subcommand if it has one. An entry with no `flags` takes any option.
#   flags     the options that take no value; one-letter ones may be joined
#   valued    the options that take one, as the next word or after `=`
#   attached  a pattern for options that carry their value, such as -A3
#   operands  a pattern for the other arguments, joined by blanks; `lists` are options that lift it
#   never     a pattern that no argument may hold
#   numeric   a pattern for a first argument after which all others must be numbers
#   stops     its options end at the first operand
#   literal   arguments may hold `$` and backticks
commands:
  arch: {operands: ''}
  base64: {flags: '--decode --help --ignore-garbage --version -d -h -D', valued: '--wrap -b -i -w'}
  basename: {}
  cal: {}
  cat: {}
  cd: {operands: '-|[^-].*'}
  claude --help: {operands: ''}
  claude -h: {operands: ''}
  cmp: {}
  column: {}
  comm: {}
  cut: {}
  date:
    flags: '--debug --help --rfc-email --universal --utc --version -u -I -R'
    valued: '--date --iso-8601 --reference --rfc-3339 -d -r'
    operands: '(\+.*)?'
  df: {}
  diff: {}
  dirname: {}
  docker images: {}
  docker inspect: {flags: '--size -s', valued: '--format --type -f'}
  docker logs: {flags: '--details --follow --timestamps -f -t', valued: '--since --tail --until -n'}
  docker ps: {}
  du: {}
  echo: {literal: true}
  expand: {}
  expr: {}
  "false": {}
  fd: &fd
    flags: >-
      --absolute-path --case-sensitive --fixed-strings --follow --full-path --glob --help --hidden --ignore-case
      --no-ignore --no-ignore-vcs --print0 --prune --quiet --regex --version -a -g -h -i -p -q -s -F -H -I -L -V -0
    valued: >-
      --base-directory --changed-before --changed-within --color --exact-depth --exclude --extension --ignore-file
      --max-depth --max-results --min-depth --owner --search-path --size --threads --type -c -d -e -j -o -t -E -S
  fdfind: *fd
  file:
    flags: >-
      --apple --brief --dereference --help --keep-going --list --mime --mime-encoding --mime-type --no-buffer
      --no-dereference --preserve-date --print0 --raw --special-files --version -b -c -h -i -k -l -n -p -r -s -v -L -0
    valued: '--exclude --exclude-quiet --separator -F'
  find: {literal: true}
  fmt: {}
  fold: {}
  free: {}
  git blame:
    flags: >-
      --incremental --line-porcelain --porcelain --root --score-debug --show-email --show-name --show-number
      --show-stats -e -f -l -n -p -s -t -w -C -M
    valued: '--abbrev --date --ignore-rev --ignore-revs-file -L'
  git branch:
    flags: >-
      --all --color --column --ignore-case --list --merged --no-abbrev --no-color --no-column --no-merged --remotes
      --show-current --verbose -a -i -l -r -v
    valued: '--abbrev --contains --no-contains --points-at --sort'
    operands: ''
    lists: '-l --list --merged --no-merged'
  git cat-file: {flags: '--batch-check -e -p -s -t'}
  git config --get:
    flags: >-
      --bool --bool-or-int --expiry-date --global --int --local --name-only --null --path --show-origin --show-scope
      --system --worktree -z
    valued: '--default --type'
  git describe:
    flags: '--always --broken --contains --dirty --exact-match --long --tags'
    valued: '--abbrev --candidates --exclude --match'
  git diff:
    flags: >-
      --binary --break-rewrites --cached --check --color --color-words --dirstat --exit-code --find-copies
      --find-copies-harder --find-renames --full-index --function-context --histogram --ignore-all-space
      --ignore-blank-lines --ignore-space-at-eol --ignore-space-change --irreversible-delete --minimal --name-only
      --name-status --no-color --no-ext-diff --no-index --no-renames --numstat --patch-with-stat --patience
      --pickaxe-all --pickaxe-regex --quiet --shortstat --staged --stat --summary --word-diff -l -p -s -u -B -C -D -M
      -R
    valued: >-
      --abbrev --diff-algorithm --diff-filter --inter-hunk-context --relative --word-diff-regex --ws-error-highlight
      -G -O -S
    attached: '-\d+'
  git for-each-ref:
    flags: ''
    valued: '--contains --count --merged --no-contains --no-merged --points-at --sort'
  git grep:
    flags: >-
      --and --basic-regexp --break --cached --color --count --extended-regexp --files-with-matches
      --files-without-match --fixed-strings --full-name --heading --ignore-case --invert-match --line-number
      --no-color --no-index --not --only-matching --or --perl-regexp --quiet --recurse-submodules --untracked
      --word-regexp -c -h -i -l -n -o -q -v -w -E -F -G -H -L -P
    valued: '--after-context --before-context --context --max-depth --threads -e -A -B -C'
  git log:
    flags: >-
      --abbrev-commit --all --ancestry-path --author-date-order --boundary --branches --cherry-mark --cherry-pick
      --color --date-order --decorate --dense --first-parent --follow --full-history --graph --left-right --merges
      --name-only --name-status --no-color --no-decorate --no-ext-diff --no-max-parents --no-merges --no-min-parents
      --no-patch --no-walk --numstat --oneline --patch --pickaxe-all --pickaxe-regex --relative-date --remotes
      --reverse --shortstat --simplify-merges --source --sparse --stat --tags --topo-order --walk-reflogs -p -s
    valued: >-
      --after --author --before --committer --date --diff-filter --grep --max-age --max-count --min-age --since --skip
      --until -n -G -S --format --pretty
    attached: '-\d+'
  git ls-files:
    flags: >-
      --cached --debug --deleted --directory --eol --error-unmatch --exclude-standard --full-name --ignored --killed
      --modified --no-empty-directory --others --recurse-submodules --stage --unmerged -c -d -f -i -k -m -o -s -t -u
      -v -z
    valued: '--abbrev --exclude --exclude-from --exclude-per-directory -x -X'
  git ls-remote: {flags: '--exit-code --get-url --heads --quiet --refs --symref --tags -b -h -q -t', operands: ''}
  git merge-base: {flags: '--all --fork-point --independent --is-ancestor --octopus'}
  git reflog:
    never: '^(expire|delete|drop)$'
    flags: '--all --branches --decorate --graph --no-decorate --oneline --relative-date --remotes --tags'
    valued: '--after --author --before --committer --date --grep --max-count --since --until -n'
    attached: '-\d+'
    operands: '(show( .*)?)?'
  git remote: {flags: '--verbose -v', operands: ''}
  git remote show -n: {operands: '[\w-]+'}
  git rev-list:
    flags: >-
      --abbrev-commit --all --ancestry-path --branches --count --dense --first-parent --full-history --graph --merges
      --no-max-parents --no-merges --no-min-parents --oneline --remotes --reverse --source --sparse --tags
      --walk-reflogs
    valued: >-
      --abbrev --after --author --before --committer --grep --max-age --max-count --max-parents --min-age
      --min-parents --since --skip --until -n
    attached: '-\d+'
  git rev-parse:
    flags: >-
      --abbrev-ref --absolute-git-dir --git-common-dir --git-dir --is-bare-repository --is-inside-git-dir
      --is-inside-work-tree --is-shallow-repository --show-cdup --show-prefix --show-toplevel --symbolic
      --symbolic-full-name --verify
    valued: '--short'
  git shortlog:
    flags: '--all --branches --committer --email --no-merges --numbered --remotes --summary --tags -c -e -n -s'
    valued: '--after --author --before --group --since --until'
    attached: '-\d+'
  git show:
    flags: >-
      --abbrev-commit --color --color-words --decorate --first-parent --graph --name-only --name-status --no-color
      --no-decorate --no-ext-diff --no-patch --numstat --oneline --patch --quiet --raw --relative-date --shortstat
      --stat --word-diff -m -p -s
    valued: '--date --diff-filter --format --pretty'
    attached: '-\d+'
  git stash list:
    flags: '--all --branches --decorate --graph --no-decorate --oneline --relative-date --remotes --tags'
    valued: '--date --max-count -n'
    attached: '-\d+'
  git stash show:
    flags: >-
      --color --name-only --name-status --no-color --no-ext-diff --no-patch --numstat --patch --shortstat --stat
      --word-diff -p -s
    valued: '--abbrev --diff-filter --word-diff-regex'
  git status:
    flags: >-
      --ahead-behind --branch --column --ignored --long --no-ahead-behind --no-column --no-renames --porcelain
      --renames --short --verbose -b -s -v
    valued: '--find-renames --ignore-submodules --untracked-files -u -M'
  git tag:
    flags: '--column --ignore-case --list --no-column -i -l'
    valued: '--contains --merged --no-contains --no-merged --points-at --sort -n'
    operands: ''
    lists: '-l --list'
  git worktree list: {flags: '--porcelain --verbose -v', valued: '--expire'}
  grep: &grep
    flags: >-
      --basic-regexp --binary --byte-offset --count --dereference-recursive --extended-regexp --files-with-matches
      --files-without-match --fixed-strings --help --ignore-case --initial-tab --invert-match --line-buffered
      --line-number --line-regexp --no-filename --no-group-separator --no-ignore-case --no-messages --null --null-data
      --only-matching --perl-regexp --quiet --recursive --silent --text --version --with-filename --word-regexp -a -b
      -c -h -i -l -n -o -q -r -s -u -v -w -x -z -E -F -G -H -I -L -P -R -T -U -V -Z
    valued: >-
      --after-context --before-context --binary-files --color --colour --context --devices --directories --exclude
      --exclude-dir --exclude-from --file --group-separator --include --label --max-count --regexp -d -e -f -m -A -B
      -C -D
    attached: '-[ABCm]\d+'
  egrep: *grep
  fgrep: *grep
  groups: {}
  head: {}
  help: {flags: '-d'}
  hexdump: {}
  history: {operands: '\d*'}
  hostname:
    flags: >-
      --alias --all-fqdns --all-ip-addresses --domain --fqdn --help --ip-address --long --short --version -a -d -f -h
      -i -s -v -A -I -V
    operands: ''
  id: {}
  ifconfig: {operands: '([A-Za-z][\w-]*)?'}
  ip addr: {operands: ''}
  jq: {literal: true, operands: '(?s)(-\S+ )*[^-].*', never: '\benv\b|\$ENV'}
  locale: {}
  ls: {}
  lsof:
    flags: '-a -b -g -h -i -l -n -o -r -s -t -v -x -C -E -F -H -K -L -N -O -P -Q -R -S -T -U -V -X'
    valued: '-c -d -e -k -p -u -A'
  man: {flags: '--all --apropos --whatis -a -d -f -h -k -w', valued: '-s -S'}
  md5sum: &md5sum
    flags: >-
      --binary --check --help --ignore-missing --quiet --status --strict --tag --text --version --warn --zero -b -c -t
      -w -z
  sha1sum: *md5sum
  sha256sum: *md5sum
  netstat: {flags: '-a -g -i -l -m -n -r -s -v -L', valued: '-f -I'}
  nl: {}
  node --version: {operands: ''}
  node -v: {operands: ''}
  nproc: {}
  numfmt: {}
  od: {}
  paste: {}
  pgrep:
    flags: >-
      --count --exact --full --help --ignore-case --inverse --lightweight --list-full --list-name --logpidfile
      --newest --oldest --version -a -c -f -i -l -n -o -v -w -x -L -V
    valued: >-
      --delimiter --euid --group --ns --nslist --older --parent --pgroup --pidfile --runstates --session --terminal
      --uid -d -g -r -s -t -u -F -G -O -P -U
  pr: {}
  printf: {operands: '(?s)(-- )?(?!-).*', never: '%[-+ #.\d]*[*n]', numeric: '%[-+ #.\d]*l*[diouxXeEfgG]'}
  ps:
    flags: '--help -a -c -d -e -f -j -l -m -w -y -A -F -H -L -N -T -V'
    valued: '-g -n -p -q -s -t -u -C -G -U'
    never: '^[A-Za-z]*e[A-Za-z]*$'
  pwd: {operands: ''}
  python --version: {operands: ''}
  python3 --version: {operands: ''}
  readlink: {}
  realpath: {}
  rev: {}
  rg:
    flags: >-
      --column --count --debug --files-with-matches --files-without-match --fixed-strings --follow --heading --help
      --hidden --ignore-case --invert-match --json --line-number --no-heading --no-ignore --only-matching --quiet
      --smart-case --stats --text --type-list --version --word-regexp -a -c -h -i -l -n -o -q -u -v -w -F -H -L -S
    valued: >-
      --after-context --before-context --color --context --glob --max-count --max-depth --regexp --type --type-not -d
      -e -f -g -m -t -A -B -C -T
    attached: '-[ABCm]\d+'
  sed: {operands: '(-[nEr]+ |--quiet )+((\d+(,\d+)?)?p;?)+( [^-].*)?|(-[Er] )?s/[^/;]*/[^/;]*/[gpiI\d]*',
    never: '^-[A-Za-z]*i|^--in-place'}
  seq: {}
  sleep: {}
  sort:
    flags: >-
      --check --dictionary-order --general-numeric-sort --help --human-numeric-sort --ignore-case
      --ignore-leading-blanks --ignore-nonprinting --merge --month-sort --numeric-sort --random-sort --reverse
      --stable --unique --version --version-sort --zero-terminated -b -c -d -f -g -h -i -m -n -r -s -u -z -C -M -R -V
    valued: '--batch-size --buffer-size --field-separator --key --parallel --sort -k -t -S'
  ss:
    flags: >-
      --all --bpf --cgroup --context --contexts --dccp --events --extended --help --inet-sockopt --info --ipv4 --ipv6
      --listening --memory --mptcp --no-header --numeric --oneline --options --packet --processes --raw --sctp
      --summary --tcp --tipc --tipcinfo --tos --udp --unix --version --vsock -a -b -d -e -h -i -l -m -n -o -p -s -t -u
      -w -x -z -E -H -M -O -S -V -Z -0
    valued: '--family --query --socket -f -A'
    operands: ''
  stat: {}
  strings: {}
  tac: {}
  tail: {}
  test: {operands: '-[b-hkLnprsSuwxz] (?!-)(?!.* -).*|[^-\s]\S*|\d+ -(eq|ne|[lg][te]) \d+|'}
  tput: {flags: '-x -V', valued: '-T'}
  tr: {}
  tree:
    flags: >-
      --dirsfirst --du --filesfirst --gitignore --help --ignore-case --matchdirs --noreport --prune --si --version -a
      -c -d -f -g -h -i -l -n -p -q -r -s -t -u -v -x -A -C -D -F -J -N -Q -S -U -X
    valued: '--charset --filelimit --sort -H -I -L -P -T'
  "true": {}
  tsort: {}
  type: {}
  uname: {}
  unexpand: {}
  uniq: {operands: '(-\S+( \d+)? ?)*'}
  uptime: {}
  wc: {}
  which: {flags: '-a -p -s -v -w -V'}
  whoami: {operands: ''}
  xargs:
    flags: '-r -t -x -0'
    valued: '-d -n -L -P'
    operands: '((echo|printf|wc|[ef]?grep|head|tail)( .*)?)?'
    stops: true
