# Kinds of text that a wildcard cannot describe. Each is a Python regex that must match in full.
# A form names one as `{name}`, and all other text as `{!name}`; see docs/knowledge.md.

# Where a redirection overwrites nothing of worth, and where appending changes nothing but that file.
scratch-file: '-|/dev/(null|stdout|stderr|tty|fd/\d+)|(?!.*\.\.)((/private|/var)?/tmp|\$\{?TMPDIR\}?)/.+'
ordinary-file: '(?![/~$]|.*(\.\.|\.git/|\.claude/|\.envrc|\.husky/)).+'

# A variable through which a harmless command can be made to run other code.
steering-assignment: '(?s)(?!\w*PAGER=(cat|less)?$)(PATH|HOME|SHELL|(BASH_)?ENV|IFS|CC|CXX|RUSTC|(GO|RUST|MAKE)FLAGS|BROWSER|VISUAL|(DY)?LD_\w+|LESS(OPEN|CLOSE)|GIT_(SSH|EXTERNAL_DIFF|CONFIG|EXEC_PATH)\w*|(?i:npm_config_\w+)|\w*(PAGER|EDITOR|ASKPASS|WRAPPER|RUNNER|COMMAND|CMD|STARTUP|OPTIONS|OPTS?|CONFIG_PATH))=.*'
