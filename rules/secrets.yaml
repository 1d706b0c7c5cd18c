# What a secret looks like. Patterns are Python regexes, and must run in linear time: bound every
# repeat that can be followed by a failure. Text may be raw JSON, so a quote can carry backslashes.

# Spliced into the patterns wherever `<name>` stands.
fragments:
  start: '(?:(?<![\w•])|(?<=\\[nt]))'
  quote: '(?:\\{0,7}["'']){0,3}'
  literal: '(?![\s*]|\\{0,7}\$[A-Za-z_{(])'
  inside: '(?!\s|\\{0,7}\$[{(])'  # within quotes, a password may start with `$` or `*`
  quoted: >-
    (?:(?:\\{1,7}"){1,2}<inside>([^"\n]+)|"{1,2}<inside>((?:[^"\\\n]|\\.)+)|'{1,2}<inside>([^'\n]+))
  bare: >-
    <literal>((?:[^\s"'`\\;&|<>]|\\{1,7}[^\s"'\\n])+)
  value: '(?:<quoted>|<bare>)'
  arguments: '[^\n|;]{0,400}?\s'
  stage: '(?:[_-]?\d{1,2}|[_-](?:prod|production|staging|dev|test|value|base))?'
  password: '(?:pass(?:word|wd|phrase)|(?<![a-z])pass|sshpass|dbpass|(?<=[_;])pwd?)<stage>'
  token: >-
    (?:token|secret|credentials?|_auth|_pat|(?:api|access|secret|private|auth|account|admin|app|license|master|encryption|signing|subscription|role|application|client|service|consumer|session|deploy)[_-]?key)<stage>
  # The words that follow the telling one in a name. These last words make it a fact about the secret.
  qualifier: >-
    (?:[_-][A-Za-z0-9]{1,16}+|(?<=[a-z])[A-Z][a-z0-9]{1,15}+){1,4}+(?<!Id)(?i:(?<!file)(?<!path)(?<!dir)(?<!ur[il])(?<!endpoint)(?<!name)(?<![_-]id)(?<![_-]arn)(?<![_-]ref)(?<!type)(?<!mode)(?<!env)(?<!var)(?<!header)(?<!field)(?<!prefix)(?<!cmd)(?<!command)(?<!helper)(?<!provider)(?<!model)(?<!version)(?<!address)(?<!project)(?<!bucket)(?<!region)(?<!account)(?<!contract)(?<!issuer)(?<!audience)(?<!owner)(?<!host)(?<!hash)(?<!fingerprint))
  setting: '\w{0,30}_(?:HASH\w{0,3}|ALGO\w{0,5}|POLICY|SCHEME|METHOD|ENCRYPTION|ENCODER|LENGTH|REGEX|PATTERN|RESET|STORE|TIMEOUT|EXPIR\w{1,5}|RATE|AGE|TTL|ITERATIONS|SECONDS|USER\b|THROUGH)'
  assigned: '(?:(?:=|:-)<value>|<quote>[ \t]{0,3}(?:=>|[:=])[ \t]{0,3}<quoted>)'
  flag: '(?<![\w-])--?(?!no-|ask-)[a-z-]{0,24}'
  next_item: '"\s{0,9},\s{0,80}(?!"-)'  # of a list of arguments
  random: '(?=[\w+/=.~!@#%^-]{0,40}\d|[A-Za-z]{20})'
  echoed: '(?:echo|printf) (?:-[ne]{1,2} |<quote>%s(?:\\{1,7}n)?<quote> )?'
  secret_store: >-
    (?:secrets? (?:put|set|create|versions add)|env add|--with-token|--token-stdin)\b

# A pattern is tried only on the lines that hold one of its triggers, whatever the case; if it is
# `multiline`, on all that follows too. The secret is the last group that matched, or else the whole match.
# With `values`, it counts only if it starts as that pattern says.
# `grade` says when it is surely a real one:
#   issued    always, for the shape is proof enough
#   token     when it looks generated
#   password  unless it is a plain word or a throw-away default
#   hint      never: the context is reason enough to mask it, and no more
#   jumble    never, and it is masked only if its letters and digits follow each other as by chance
shapes:
  - kind: a private key
    grade: issued
    triggers: [private key]
    multiline: true
    pattern: '-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\{1,7}[nr]){0,8}([A-Za-z0-9+/]{16}[A-Za-z0-9+/=\s\\]*)'
  - kind: a GitHub token
    grade: issued
    triggers: [ghp_, gho_, ghu_, ghs_, ghr_, github_pat_]
    pattern: '(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,})'
  - kind: a GitLab token
    grade: token
    triggers: [glpat-, glrt-, gldt-]
    pattern: 'gl(?:pat|rt|dt)-[\w.-]{20,}'
  - kind: an Anthropic key
    grade: token
    triggers: [sk-ant-]
    pattern: 'sk-ant-[\w-]{16,}'
  - kind: an API key
    grade: token
    triggers: [sk-]
    pattern: '<start>sk-(?=[\w-]{0,40}[A-Za-z0-9]{16})[\w-]{20,}'
  - kind: an AWS access key
    grade: issued
    triggers: [akia, asia]
    pattern: '<start>A[KS]IA[A-Z0-9]{16}\b'
  - kind: a Google credential
    grade: issued
    triggers: [aiza, ya29., gocspx-]
    pattern: '<start>(?:AIza[\w-]{30,}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,})'
  - kind: a Slack token
    grade: token
    triggers: [xox, xapp-]
    pattern: '<start>(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{16,}'
  - kind: a Stripe key
    grade: issued
    triggers: [k_live_, k_test_, whsec_]
    pattern: '<start>(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}'
  - kind: a package registry token
    grade: token
    triggers: [npm_, pypi-, dckr_pat_, hf_]
    pattern: '<start>(?:(?:npm|hf)_[A-Za-z0-9]{30,}|(?:pypi-Ag|dckr_pat_)[\w-]{24,})'
  - kind: a service token
    grade: token
    triggers: [sbp_, sb_secret_, dop_v1_, shpat_, lin_api_, ntn_, gsk_, figd_, sntry, nfp_, xai-, pplx-, tvly-,
               hvs., sg., atatt, age-secret-key-]
    pattern: >-
      <start>(?:(?:sbp|sb_secret|dop_v1|shpat|lin_api|ntn|gsk|figd|sntry[su]|nfp)_|(?:xai|pplx|tvly|AGE-SECRET-KEY)-|(?:hvs|SG)\.|ATATT)(?=[\w-]{0,30}[A-Za-z0-9]{14})[\w.=-]{24,}
  - kind: a webhook secret
    grade: token
    triggers: [hooks.slack.com, /api/webhooks/, api.telegram.org]
    pattern: '(?:hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot)([\w/:-]{24,})'
  - kind: a JSON Web Token
    grade: issued
    triggers: [eyj]
    pattern: '(?<![\w•-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?'

  - kind: a password in a URL
    grade: password
    triggers: ['@']
    pattern: '://[^\s/:"'']{0,100}:(?!\d{1,5}[?#,])([^\s/"'']{1,300})@(?!sha256:)'
  - kind: a token in a URL
    grade: token
    triggers: ['@']
    pattern: '://([\w-]{20,300})(?::x-oauth-basic|:)?@(?![\w.]{0,40}sentry)'
  - kind: a token in a URL
    grade: token
    triggers: [key=, sig=, signature=, auth=]
    pattern: '(?i)[?&](?:key|sig|(?:x-amz-)?signature|auth)=<random><bare>'
  - kind: an authorization header
    grade: token
    triggers: [authorization]
    pattern: >-
      (?i)authorization<quote> ?[:=] {0,3}<quote>(?:(?:bearer|basic|token|bot|api-?key|key)(?: {1,3}|%20)|<random>)<bare>
  - kind: a bearer token
    grade: token
    triggers: ['bearer ']
    pattern: '(?i)bearer <random><bare>'
  - kind: a session cookie
    grade: token
    triggers: [cookie, sess, sid=]
    pattern: '(?i)(?:(?:cookie:?|-b) {1,3}<quote>(?:[\w.-]{1,40}=[^;\n]{0,200}; ?){0,5}?[\w.-]{0,40}(?:sess(?:ion)?(?:_?id)?|sid|auth|jwt))=<bare>'

  - kind: a password
    grade: password
    triggers: [pass, _pw, ';pw']
    pattern: '(?i:<password>)(?:<assigned>|: {1,3}<random><bare>)'
  - kind: a password
    grade: password
    triggers: [pass]
    pattern: '(?m)(?:^[ \t-]{0,40}\w{0,40}(?i:password)|_PASS(?:WORD)?): {1,3}<bare>'
  - kind: a password
    grade: password
    triggers: [-pass]
    pattern: '<flag>(?<=-)pass(?:word|wd|phrase)? {1,3}(?!-)<value>'
  - kind: a password
    grade: password
    triggers: ['-pass"', '-password"', '-passwd"', '-passphrase"']
    multiline: true
    pattern: '<flag>(?<=-)pass(?:word|wd|phrase)?<next_item><quoted>'
  - kind: a password
    grade: password
    triggers: [curl]
    pattern: >-
      curl(?=\s)<arguments>(?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])(?:\\{0,7}"[^\s:"]{0,100}:<inside>([^"\n]+)|'{1,2}[^\s:']{0,100}:<inside>([^'\n]+)|[^\s:]{0,100}:<value>)
  - kind: a password
    grade: password
    triggers: [mysql, mariadb]
    pattern: '(?:mysql(?:dump|admin|sh)?|mariadb(?:-dump)?)(?=[\s.])<arguments>-p(?!\d{1,5}:\d|(?:rint|ath|rune|erm)\b)<value>'
  - kind: a password
    grade: password
    triggers: [sshpass, ' login', mongo, redis-cli, sqlcmd]
    pattern: >-
      (?:sshpass -p ?|(?:(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore))(?=\s)<arguments>-p |redis-cli<arguments>-a |sqlcmd<arguments>-P ?)(?!-)<value>
  - kind: a password
    grade: password
    triggers: [sudo -s, --password-stdin]
    pattern: >-
      <echoed><quote><inside>([^\s"'\\|]{1,200})<quote> ?\| ?(?:sudo -S|[^\n|]{0,200}--password-stdin)
  - kind: a password
    grade: password
    triggers: [storepass, keypass, 'pass:']
    pattern: '(?:<start>-(?:src|dest)?(?:store|key)pass {1,3}|-(?:pass(?:in|out|word)?|ks-pass|key-pass) <quote>pass:)(?!-)<value>'
  - kind: a password
    grade: password
    triggers: ['storepass"', 'keypass"']
    multiline: true
    pattern: '-(?:src|dest)?(?:store|key)pass<next_item><quoted>'
  - kind: a password
    grade: password
    triggers: [ldap, -password, 'zip ', smbclient, rpcclient, 'htpasswd -']
    pattern: >-
      (?:(?:ldap(?:search|add|modify|delete|whoami)|security add-\w{7,8}-password)(?=\s)<arguments>-w |zip(?=\s)<arguments>-P |(?:smb|rpc)client(?=\s)<arguments>-U ?[\w.\\/]{1,60}%|htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:[\w./-]{1,200} ){2})(?!-)<value>
  - kind: a password
    grade: password
    triggers: [identified by, "password '"]
    pattern: (?i)(?:identified by|(?:with|login|encrypted|(?:user|role) \w{1,40}) password) (?=')<quoted>

  - kind: a token
    grade: token
    triggers: &token [token, secret, key, credential, _auth, _pat]
    pattern: '(?i:<token>)(?:<assigned>|(?:: {1,3}|(?i:(?<=-key):|(?<=-token):))<random><bare>)'
  - kind: a token
    grade: token
    triggers: *token
    pattern: '(?i)(?:<flag>|(?:set|setx) [\w/.:-]{0,80}?)<token> {1,3}(?=<quote><random>)(?!-)<value>'
  - kind: a token
    grade: token
    triggers: ['-token"', '-secret"', '-key"', '-apikey"', '-credential']
    multiline: true
    pattern: '(?i)<flag><token><next_item>(?=<quote><random>)<quoted>'
  - kind: a key
    grade: token
    triggers: [_key]
    pattern: '(?<!PUBLIC)(?<!PUBLISHABLE)(?<!ANON)(?<!CACHE)(?<!GPG)(?<!SITE)_KEY<quote>(?:=|: ?)<quote><random>([\w+/=-]{20,})'
  - kind: a password
    grade: password
    triggers: [pass, _pw]
    pattern: '(?:PASS(?:WORD|WD|PHRASE)|_PASS|_PWD?)(?!<setting>)<qualifier>(?:<assigned>|: {1,3}<random><bare>)'
  - kind: a password
    grade: token
    triggers: [passw]
    pattern: '(?i:passw(?:or)?d(?!<setting>))<qualifier>(?:<assigned>|: {1,3}<bare>)'
    values: '\S{6}'
  - kind: a token
    grade: token
    triggers: *token
    pattern: '(?i:<token>)<qualifier>(?:<assigned>|: {0,3}<bare>)'
    values: '<random>\S{12}'
  - kind: a key
    grade: token
    triggers: ['-key', '-auth']
    pattern: '(?i)(?<!idempotency)(?<!public)(?<!cache)(?<!websocket)-(?:key|auth)<quote>: {0,3}<quote><random>([\w+/=.-]{16,})'
  - kind: a key
    grade: token
    triggers: [helper]
    pattern: '(?:apiKey|proxyAuth)Helper[^\n]{1,40}?<echoed><value>'
  - kind: a secret
    grade: token
    triggers: [secret, env add, -token]
    pattern: >-
      <echoed><quote><inside>([^\s"'\\|]{1,4000})<quote> ?\| ?[^\n|]{0,80}<secret_store>
  - kind: a secret
    grade: token
    triggers: [secret, env add, -token, put-parameter]
    pattern: >-
      (?:<secret_store>|(?:create|put|update)-(?:secret|parameter)(?:-value)?)(?=\s)<arguments>(?:-b ?|--(?:body|value|secret-string)[ =]|<<< ?)<value>
  - kind: a secret
    grade: token
    triggers: [secret, authtoken, ' login ']
    pattern: >-
      (?:secrets? (?:put|set) <quote>[\w:.]{1,80}<quote>[ =]|--from-literal[ =]<quote>[\w.-]{1,80}=|authtoken |(?:vault|cargo) login )(?!-)<value>
    values: '<random>.{6}'

  - kind: a secret
    grade: hint
    triggers: ['']
    multiline: true
    pattern: >-
      [=:](?i:(?<!sha256.)(?<!sha.)(?<!hash.)(?<!commit.)(?<!rev.)(?<!ref.)(?<!id.)) ?<quote>([0-9a-f]{32,})(?![\w/])
  - kind: a secret
    grade: jumble
    triggers: ['']
    multiline: true
    pattern: '(?<![\w+/.-])[A-Za-z0-9+][A-Za-z0-9+/]{29,}={0,2}'
  - kind: a secret
    grade: jumble
    triggers: ['']
    multiline: true
    pattern: '(?a)\b\w[\w+-]{19,}={0,2}'

# Values that stand for a secret without being one. They are left readable.
stand_in: >-
  (?x) ^<[A-Za-z_].*>$ | ^([%@!])\w+\1$ | ^[<{\[] (?:[\^"'\\] | [A-Za-z_ .-]*[>}\]]?$) | ^[\W_]*$ | ^\*+[a-z_.]*$
  | (?<![^\s:=/_\\-]) \$ (?:[A-Z_][A-Z0-9_]* | \d | [a-z]) (?:$|[\s:/\\"'$._-]) | (?<![^\s:=/_\\-]) \$[{(]
  | ^\$(?i:env:|\w{0,30}(?:pass|pw|token|key|secret|auth|cred|val)[a-z_]{0,20}\d?\b) | \{\{ | • | … | \.\.\.
  | ^(?:~|\.\.?|/[a-z]+|/Users)/ | ^[A-Za-z]:[\\/] | ^(?:op|vault|https?|file):// | ^(?:arn|env|file): | ^id=
  | ^(?:process\.env|os\.|env[.(]) | ^[A-Z_]*(?:TOKEN|KEY|SECRET|PASS|PASSWORD)$ | ^\d{1,2}$
  | (?i: ^(?:true|false|yes|no|on|off|null|none|undefined|x+|x-oauth-basic|change_?-?me|redacted|placeholder)$
  | x{6} | (?<![a-z0-9])your[_-] | [_-]here$ )

# These are masked, but are no cause for alarm: made-up values, search patterns and program code.
made_up: >-
  (?xi) example | placeholder | dummy | change_?-?(?:me|this|in)
  | (?<![a-z0-9])(?<!k_)(?:test(?:ing)?|dev|local|fake|mock|demo|sample|invalid|wrong)(?:pass(?:word)?)?\d{0,6}(?![a-z0-9])
  | ^\$[a-z_]+$ | \$\{ | \$\([a-z]+(?:\s|$) | [a-z][_-]\$[a-z_]+$
  | \.[*+{] | \\[sdw][*+{] | \[\w-\w | \{\d{1,3}[,}] | ^[a-z_.]+(?:\(|\[(?:\W|[a-z_]*$|\d$)) | ^[a-z_.]*[_.](?:pass(?:word)?|pwd?)$

# Nor is a password that is one of the well-known defaults.
default_password: >-
  (?i)(?:(?:my|new|pass(?:word|wd)?|p[a@]ssw[0o]rd|secret|admin|root|user|guest|postgres|mysql|mongo|redis|minio|neo4j|db|yourstrong)[_@!-]?){0,3}(?:1|123\d{0,7})?!?
