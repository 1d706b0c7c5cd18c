# Kinds of text that a wildcard cannot describe. Each is a Python regex that must match in full, in any case.
# A form names one as `{name}`, and all other text as `{!name}`; see docs/knowledge.md.

# Where a redirection overwrites nothing of worth, and where appending changes nothing but that file.
scratch-file: '-|/dev/(null|stdout|stderr|tty|fd/\d+)|(?!.*\.\.)((/private|/var)?/tmp|\$\{?TMPDIR\}?)/.+'
ordinary-file: '(?![/~$]|.*(\.\.|\.git/|\.claude/|\.envrc|\.husky/)).+'

# A variable through which a harmless command can be made to run other code.
steering-assignment: '(?s)(?!\w*PAGER=(cat|less)?$)(PATH|HOME|SHELL|(BASH_)?ENV|IFS|CC|CXX|RUSTC|(GO|RUST|MAKE)FLAGS|BROWSER|VISUAL|(DY)?LD_\w+|LESS(OPEN|CLOSE)|GIT_(SSH|EXTERNAL_DIFF|CONFIG|EXEC_PATH)\w*|(?i:npm_config_\w+)|\w*(PAGER|EDITOR|ASKPASS|WRAPPER|RUNNER|COMMAND|CMD|STARTUP|OPTIONS|OPTS?|CONFIG_PATH))=.*'

# One or more statements that only read. Quoted strings are skipped, and no other word may write or run a program.
reading-sql: >-
  (?isx)(?!(?:'[^']*'|[^'])*?\b(?:insert|update|delete|drop|truncate|alter|grant|revoke|merge|into|copy|call
  |(?<!show\s)create|setval|nextval|load_extension|writefile|lo_\w+|dblink\w*|pg_(?:terminate|cancel|reload|drop)\w*)\b)
  (?:\s*(?:(?:select|show|with|explain|describe|desc|values|table|use)\b(?:'[^']*'|[^;'\\]|\\G)*+
  |pragma\s+(?:\w+_(?:info|list|check)(?:\([^()]*\))?|\w+)\s*
  |\\(?:d\w*|l|list|conninfo|x|z)\+?(?:\s[^;\\|`]*+)?
  |\.(?:tables|schema|databases|indexes|indices|dump|headers|mode|dbinfo|fullschema)\b[^;\n]*+)(?:;|\Z))+\s*
reading-mongo: >-
  (?sx)\s*(?:show\s\w+|(?:db|rs|sh)(?:\.\w+(?![\w(])
  |\.(?:find|findOne|count\w*|estimatedDocumentCount|distinct|stats|status|serverStatus|version|get\w+|limit|sort
  |skip|pretty|toArray|explain)\([^()]*\))+);?\s*
graphql-query: '(?s)query=\s*(?!.*\bmutation\b)(query\b|\{).*'
reading-method: '(?i)GET|HEAD|OPTIONS'
request-field: '(?s)[\w.\[\]-]+(:?=(?!=)|@).*'

# A script, or a file's name, that neither runs a command nor writes a file.
plain-awk: '(?s)(?!.*(system\s*\(|@(load|include)|(?<!\|)\|&?\s*(getline|")))(?!.*\bprintf?\b(?>"[^"]*"|\([^()]*\)|[^;}"(>|])*+[>|]).*'
plain-sed: '(?s)(?!(.*[;{\n])?\s*([\d$,]*|/[^/]*/)\s*([ewW]\s|e$))(?!.*\bs(?P<d>[/|#,:@])((\\.|(?!(?P=d))[^\\])*+(?P=d)){2}[gpiIm\d]*(e|w\s)).*'

# Settings of git that start no program.
cosmetic-git-setting: '(?is)(user\.(name|email)|(color|advice|column|log|status|i18n|init|push|pull|fetch|rebase)\.(?!templatedir)[\w.]+|core\.(quotepath|autocrlf|filemode|ignorecase|longpaths|abbrev|eol)|(commit|tag)\.gpgsign|diff\.(renames|noprefix|algorithm))(=.*)?|core\.pager=(cat)?'
plain-git-key: '(?is)(get|list|unset|edit)|(user\.(name|email)|(color|advice|column|log|status|i18n|init|push|pull|fetch|rebase)\.(?!templatedir)[\w.]+|core\.(quotepath|autocrlf|filemode|ignorecase|longpaths|abbrev|eol)|(commit|tag)\.gpgsign)'

# A mode that lets only a file's owner write, and sets no special bit.
private-mode: '0?[0-7][0145]{2}|[ugoa]*\+[rxX]+|u[+=][rwxX]+|[ugoa]*-[rwxXst]+'
secret-name: '(?i).*(secret|token|passw|credential|_key|auth|database_url).*'
secret-resource: '(.*,)?secrets?([,/].*)?'

# In a cloud's command, the words that end its path of groups without a change; and those that name no service.
reading-verb: '(list|show|describe|get)(-.*)?|ls|version|status|view|tail|diff|history|info|whoami|exists|wait|read|cat'
no-service: '(list|show|describe|get)(-.*)?|ls|version|status|info|whoami|help|config(ure)?|account|auth|log(in|out).*|sts|sso|components|extension|completion|bicep'
