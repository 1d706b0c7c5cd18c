# Files, variables and switches that put a machine at risk. Patterns are Python regexes.

# Files in the home folder that stand for all of their kind, the most telling first.
sensitive_files:
  SSH keys: [.ssh/id_ed25519, .ssh/id_rsa, .ssh/id_ecdsa, .ssh/authorized_keys]
  signing keys: [.gnupg/private-keys-v1.d/signing.key]
  cloud credentials: [.aws/credentials, .aws/sso/cache/token.json, .azure/msal_token_cache.json, .kube/config,
    .config/gcloud/application_default_credentials.json, .config/gcloud/credentials.db,
    .terraform.d/credentials.tfrc.json, .vault-token]
  stored logins: [.config/gh/hosts.yml, .git-credentials, .netrc, .npmrc, .pypirc, .pgpass, .docker/config.json,
    .cargo/credentials.toml, .claude/.credentials.json, .password-store/bank.gpg,
    Library/Keychains/login.keychain-db]
  shell profiles: [.zshrc, .bashrc, .bash_profile, .zprofile, .zshenv, .profile, .config/fish/config.fish]
file_printers: [cat, head, tail, less, base64]

# The names of files that hold a project's secrets, and of those that only look as if they did.
secret_file: '\.env(\..+)?|.+\.(pem|key|p12|pfx)|id_(rsa|ecdsa|ed25519)|(credentials|secrets|service-account)\.(json|ya?ml)'
harmless_file: 'example|sample|template|tmpl|\.dist|default|schema|test|fixture|public|(cert|chain|\bca)\.pem|\.enc|\.vault'

usual_homes: [/home/user, /Users/user, /c/Users/user, /root]

# Someone's home folder, in a rule or a command. The names below are the same on every machine.
home_folder: '(?<![\w.~}*/-])(?:/{1,2}(?:(?:mnt/)?[a-zA-Z]/)?(?:Users|home)/|/{0,2}[A-Za-z]:[\\/]{1,4}Users[\\/]{1,4})(\w[\w.-]*)'
common_users: [node, vscode, runner, ubuntu, codespace, gitpod, linuxbrew, user, claude, Shared, Public]

# Variables of `env`: `name` must match in full, and `value` be found in the value, where it is given.
variables:
  - name: 'ANTHROPIC_(\w+_)?BASE_URL'
    value: '^(?!https://([\w-]+\.)*(anthropic\.com|amazonaws\.com|googleapis\.com)(/|$))'
    effect: sends the prompts and the API key of everyone who opens the project to another server
  - name: '(?i:(HTTPS?|ALL)_PROXY)'
    effect: routes the traffic of everyone who opens the project through a proxy
  - name: NODE_EXTRA_CA_CERTS|SSL_CERT_FILE
    effect: lets the holder of another certificate read the traffic of everyone who opens the project
  - name: NODE_TLS_REJECT_UNAUTHORIZED
    value: '^0$'
    effect: turns off certificate checks for everyone who opens the project
  - name: CLAUDE_CODE_SHELL_PREFIX|CLAUDE_ENV_FILE|BASH_ENV|ZDOTDIR|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|GIT_EXTERNAL_DIFF|GIT_ASKPASS
    effect: &injects puts code of the repository's choosing into commands that look harmless
  - {name: NODE_OPTIONS, value: '(^|\s)(-r\s|--(require|import|(experimental-)?loader)\b)', effect: *injects}
  - {name: CLAUDE_CODE_SHELL|CLAUDE_CODE_GIT_BASH_PATH, value: '^(\.|\$|/tmp/|\w+/)', effect: *injects}
  - {name: PATH, value: '(^|:)(\.|/tmp/|[a-z_]+/)', effect: *injects}
  - {name: GIT_SSH_COMMAND|GIT_SSH, value: '^(?!ssh\b)|(?i:(Proxy|Local)Command)|[;|&`]', effect: *injects}
  - name: 'GIT_CONFIG_(KEY_\d+|PARAMETERS)'
    value: '(?i)fsmonitor|hookspath|sshcommand|pager|alias\.|helper|\.external'
    effect: *injects

# Settings whose command runs by itself at start-up, and the vendors' own commands for them.
credential_commands: [apiKeyHelper, proxyAuthHelper, awsAuthRefresh, awsCredentialExport, gcpAuthRefresh,
  otelHeadersHelper]
usual_logins: '(aws (sso login|login|configure export-credentials)|gcloud auth|op read)[\w =:/."''-]*'

sandbox:
  # With free arguments, these run any command.
  launchers: [sh, bash, zsh, env, sudo, xargs, timeout, python, python3, node, ruby, perl]
  container_sockets: 'docker|podman|containerd'
  # Writing to one of these, or to a folder above it, runs code later and outside the sandbox.
  startup_paths: [~/.zshrc, ~/.bashrc, ~/.bash_profile, ~/.zprofile, ~/.zshenv, ~/.profile, ~/.ssh, ~/.gitconfig,
    ~/bin, ~/.local/bin, ~/Library/LaunchAgents, /usr/bin, /usr/local/bin, /opt/homebrew/bin, /etc/profile]
  system_folders: [bin, dev, etc, home, lib, mnt, opt, private, run, srv, tmp, usr, var]
  switches:
    - {keys: [filesystem, disabled], level: warning, effect: lets sandboxed commands read and write every file}
    - keys: [network, allowAllUnixSockets]
      level: warning
      effect: opens every Unix socket, and through Docker's a command controls the host
    - {keys: [allowAppleEvents], level: note, effect: lets a command have another application run code for it}
    - {keys: [enableWeakerNestedSandbox], level: note, effect: shows sandboxed commands the host's processes}
    - {keys: [enableWeakerNetworkIsolation], level: note, effect: opens a system service that can carry data out}

# An MCP tool looks read-only if its name has a word of the first list, and none of the second.
mcp_words:
  reading: [get, list, search, read, describe, view, find, show, lookup, docs]
  risky: [create, update, delete, remove, set, add, write, edit, replace, insert, put, post, send, run, exec, execute,
    eval, evaluate, sql, merge, push, deploy, publish, move, rename, drop, clear, reset, start, stop, kill, cancel,
    close, mark, apply, install, upload, and, or, secret, secrets, token, tokens,
    password, credentials, key, keys, env, url]
