# What a secret looks like. Patterns are Python regexes, and must run in linear time: bound every
# repeat that can be followed by a failure. Text may be raw JSON, so a quote can carry backslashes.

# Spliced into the patterns wherever `<name>` stands.
fragments:
  start: '(?:(?<![\w•])|(?<=\\[nt]))'
  quote: '(?:\\{0,7}["'']){0,3}'
  literal: '(?![\s*]|\\{0,7}\$[A-Za-z_{(])'
  quoted: >-
    (?:(?:\\{1,7}"){1,2}<literal>([^"\n]+)|"{1,2}<literal>((?:[^"\\\n]|\\.)+)|'{1,2}<literal>([^'\n]+))
  bare: >-
    <literal>((?:[^\s"'`\\;&|<>]|\\{1,7}[^\s"'\\n])+)
  value: '(?:<quoted>|<bare>)'
  arguments: '[^\n|;]{0,400}?\s'
  stage: '(?:[_-]?\d{1,2}|[_-](?:prod|production|staging|dev|test|value|base))?'
  password: '(?:pass(?:word|wd|phrase)|(?<![a-z])pass|sshpass|dbpass|(?<=[_;])pwd?)<stage>'
  token: >-
    (?:token|secret|credentials?|_auth|_pat|(?:api|access|secret|private|auth|account|admin|app|license|master|encryption|signing|subscription|role)[_-]?key)<stage>
  assigned: '(?:(?:=|:-)<value>|<quote>[ \t]{0,3}(?:=>|[:=])[ \t]{0,3}<quoted>)'
  flag: '(?<![\w-])--?(?!no-|ask-)[a-z-]{0,24}'
  next_item: '"\s{0,9},\s{0,80}(?!"-)'  # of a list of arguments
  random: '(?=[\w+/=.~!@#%^-]{0,40}\d|[A-Za-z]{20})'

# A pattern is tried only on the lines that hold one of its triggers, whatever the case; if it is
# `multiline`, on all that follows too. The secret is the last group that matched, or else the whole match.
# `grade` says when it is surely a real one:
#   issued    always, for the shape is proof enough
#   token     when it looks generated
#   password  unless it is a plain word or a throw-away default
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
      curl(?=\s)<arguments>(?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])(?:\\{0,7}"[^\s:"]{0,100}:<literal>([^"\n]+)|'{1,2}[^\s:']{0,100}:<literal>([^'\n]+)|[^\s:]{0,100}:<value>)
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
      echo (?:-n )?<quote><literal>([^\s"'\\|]{1,200})<quote> ?\| ?(?:sudo -S|[^\n|]{0,200}--password-stdin)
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

# Values that stand for a secret without being one. They are left readable.
stand_in: >-
  (?x) ^[<{\[(%@!] [A-Za-z_{] .* [>}\])%!]$ | ^[<{\[] | ^[$*] (?:\d?$|[A-Za-z_{(*]) | \$[{(] | \$[A-Z_]{3} | \{\{ | • | … | \.\.\.
  | ^(?:~|\.\.?|/[a-z]+|/Users)/ | ^[A-Za-z]:[\\/] | ^(?:op|vault|https?|file):// | ^(?:arn|env|file): | ^id=
  | ^(?:process\.env|os\.|env[.(]) | ^[A-Z_]*(?:TOKEN|KEY|SECRET|PASS|PASSWORD)$ | ^\d{1,2}$
  | (?i: ^(?:true|false|yes|no|on|off|null|none|undefined|x+|x-oauth-basic|change_?-?me|redacted|placeholder)$
  | x{6} | (?<![a-z0-9])your[_-] | [_-]here$ )

# These are masked, but are no cause for alarm: made-up values, search patterns and program code.
made_up: >-
  (?xi) example | placeholder | dummy | change_?-?(?:me|this|in)
  | (?<![a-z0-9])(?<!k_)(?:test(?:ing)?|dev|local|fake|mock|demo|sample|invalid|wrong)(?:pass(?:word)?)?\d{0,6}(?![a-z0-9])
  | \.[*+{] | \\[sdw][*+{] | \[\w-\w | \{\d{1,3}[,}] | ^[a-z_.]+[(\[] | ^[a-z_.]*[_.](?:pass(?:word)?|pwd?)$

# Nor is a password that is one of the well-known defaults.
default_password: >-
  (?i)(?:(?:my|new|pass(?:word|wd)?|p[a@]ssw[0o]rd|secret|admin|root|user|guest|postgres|mysql|mongo|redis|minio|neo4j|db|yourstrong)[_@!-]?){0,3}(?:1|123\d{0,7})?!?
