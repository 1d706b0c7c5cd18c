# Shells, their built-in commands, and the programs that run another command.

programs:
  sudo|doas: {options: [-u:<root>]}
  env: {options: [-u:<DEBUG>, -C:<.>]}
  nice: {options: [-n:<10>]}
  xargs: {options: [-n:<1>, -I:<FILE>, -P:<4>, -L:<1>, -d:<:>, -0|-r|-t]}
  timeout: {options: [-s:<KILL>, -k:<5>]}
  watch: {options: [-n|--interval:<5>]}
  tmux: {subcommands: 1, options: [-L:<work>]}

commands:
  runs-as-root:
    - sudo|doas|pkexec ...<./script.sh>
    - su|sudoedit|chroot|nsenter
  runs-code:
    - bash|sh|zsh|dash|ksh|fish|source|. <script.sh>
    - bash|sh|zsh|dash|ksh|fish -c ...<'./script.sh'>
    - pwsh|powershell <./script.ps1>
    - cmd /c|/C|//c ...<script.bat>
    - env|xargs|nohup|time|nice|command|exec|eval|watch|setsid|stdbuf|ionice|strace ...<./script.sh>
    - caffeinate|watchexec|hyperfine|parallel|xvfb-run ...<./script.sh>
    - timeout|gtimeout <60> ...<./script.sh>
    - flock <app.lock> ...<./script.sh>
    - tmux new-session|new|send-keys|send|new-window|split-window|run-shell|respawn-pane <./script.sh>
    - screen|script|entr|at|ltrace|dtrace|unshare|systemd-run|taskset|chrt|builtin|sandbox-exec|rtk <./script.sh>
  runs-code-indirectly:
    - claude|codex|gemini|aider <--print> <hello>
    - trap *<./script.sh> <EXIT>
    - alias *=*<ls=./script.sh>
    - vim|vi|nvim|emacs|nano|ed|code|cursor|subl <notes.txt>
    - open|xdg-open|start <notes.txt>
  reads-secrets:
    - printenv|env|set|export $
    - printenv {secret-name}<API_TOKEN>
    - export|declare -p $
  harmless:
    - echo|printf|true|false|test|sleep|cd|pwd|pushd|popd|dirs|:|read|exit|return|shift|break|continue
    - '[ <-f> <notes.txt> <]>'
    - '[[ <-f> <notes.txt> <]]>'
    - export|unset|set|local|declare|readonly|typeset|shopt|alias|unalias|hash|ulimit|umask|getopts|let|printenv <NAME>
    - jobs|fg|bg|wait|disown|history|yes|clear|reset|tput|tty|stty|which|whereis|type|where|compgen|help|deactivate
    - command -v|-V
    - bash|sh|zsh -n
    - source|. *bin/activate|*Scripts/activate<.venv/bin/activate>
    - tmux ls|list-sessions|list-windows|list-panes|list-keys|capture-pane|has-session|show-options|display-message
    - tmux -V $
    - screen -ls
    - man|info|apropos|whatis|tldr

incidental:
  changes-machine:
    - tmux kill-server|kill-session|kill-window|kill-pane

as-typed:
  loses-work:
    - history -c
