# What people write that Claude Code does not read. The keys that it does read are in
# schemas/settings.schema.json.

# Files, relative to a `.claude` folder, with where their content belongs.
unread:
  ../.claudeignore: &ignore deny each path in `.claude/settings.json`, as in `Read(./secrets/**)`
  .claudeignore: *ignore
  settings.jsonc: &settings move the settings to `.claude/settings.json`, as plain JSON
  settings.json5: *settings
  settings.yaml: *settings
  settings.yml: *settings
  settings.toml: *settings
  setting.json: *settings
  settings.local.jsonc: &local move the settings to `.claude/settings.local.json`, as plain JSON
  settings-local.json: *local
  settings_local.json: *local
  local.settings.json: *local
  setting.local.json: *local
  hooks.json: &hooks move the hooks under `hooks` in `.claude/settings.json`; only a plugin has a hooks file
  hooks/hooks.json: *hooks
  .mcp.json: move it to `.mcp.json` in the project's root

# How settings outside a `.claude` folder are recognised. The folders are regexes for the name of the one
# that holds the file.
elsewhere:
  certain_folders: '(?:(?:private|exact|readonly)_)*dot[-_.]?claude'
  user_folders: '(?i)(?:(?:private|exact|readonly)_)*(?:dot)?[-_.]?claude(?:[-_]?(?:code|config|home|global|user))*'
  other_tools: '(?i)(?:private_)?(?:dot[-_]|\.)?(?:vscode|idea|zed|cursor|windsurf|gemini|qwen|qoder|codex|codebuddy|factory|kiro|augment|opencode|copilot|iflow|trae|devin|grok|letta)'
  own_keys:  # no other program's settings have these
    - enabledPlugins
    - extraKnownMarketplaces
    - enableAllProjectMcpServers
    - apiKeyHelper
    - includeCoAuthoredBy
    - alwaysThinkingEnabled
    - disableAllHooks
    - statusLine.command
    - sandbox.autoAllowBashIfSandboxed
    - sandbox.excludedCommands
    - permissions.additionalDirectories
    - permissions.disableBypassPermissionsMode

# Files that show the shape of a `.env`, without its secrets.
env_templates: [.env.example, .env.sample, .env.template, .env.dist]

# Unknown keys that are not reported, like any that starts with `_`, `/` or `#`.
harmless:
  - $comment
  - comment
  - comments
  - description
  - note
  - notes
  - feedbackSurveyState  # Claude Code writes these two itself
  - skipWorkflowUsageWarning

# Keys by the object that holds them, in lower case and without `_` or `-`. A near miss of a real key, or a
# real key in the wrong object, is found without being listed here.
#   to:      the key that was meant; the value can move there as it is
#   advice:  what to do, where it cannot
#   guard:   true if a protection is lost with it
misplaced:
  top:
    allowedtools: &allow {to: permissions.allow}
    disallowedtools: &deny {to: permissions.deny}
    deniedtools: *deny
    blockedtools: *deny
    disabledtools: *deny
    allowedcommands: &commands {advice: "allow each command in `permissions.allow`, as in `Bash(npm test)`"}
    blockedcommands: &blocked {advice: "deny each command in `permissions.deny`, as in `Bash(sudo *)`", guard: true}
    deniedcommands: *blocked
    ignorepatterns: &paths {advice: "deny each path in `permissions.deny`, as in `Read(./secrets/**)`", guard: true}
    ignorefiles: *paths
    excludepatterns: *paths
    autoapprove: &approve {advice: "list what may run unasked in `permissions.allow`, as in `Bash(npm test)`"}
    permissionmode: &mode {to: permissions.defaultMode}
    defaultpermissionmode: *mode
    dangerouslyskippermissions: &skip
      advice: remove it; the mode is `permissions.defaultMode`, and only user or managed settings can bypass prompts
    bypasspermissions: *skip
    mcpservers: {advice: "move the servers to `.mcp.json` in the project's root, or add them with `claude mcp add`"}
  permissions:
    allowed: *allow
    allowlist: *allow
    allowedtools: *allow
    denied: *deny
    denylist: *deny
    disallow: *deny
    disallowed: *deny
    block: *deny
    blocked: *deny
    blocklist: *deny
    disallowedtools: *deny
    deniedtools: *deny
    confirm: &ask {to: permissions.ask}
    prompt: *ask
    allowedcommands: *commands
    blockedcommands: *blocked
    deniedcommands: *blocked
    ignorepatterns: *paths
    autoapprove: *approve
    rules: {advice: "write each rule as a string in `permissions.allow`, `ask` or `deny`"}
    mode: *mode
    permissionmode: *mode
    dangerouslyskippermissions: *skip
    bypasspermissions: *skip
    alloweddirectories: {to: permissions.additionalDirectories}
  sandbox:
    default: &limits {advice: "it was withdrawn; see `sandbox.limits`"}
  sandbox.filesystem:
    default: *limits
  sandbox.network:
    appliesto: {to: sandbox.network.covers}
    allowedhosts: {to: sandbox.network.allowedDomains}
    deniedhosts: {to: sandbox.network.deniedDomains}
    blockeddomains: {to: sandbox.network.deniedDomains}
    allowread: &hosts {advice: "it was withdrawn; list the hosts in `sandbox.network.allow`"}
    allowwrite: *hosts
    askread: &askhosts {advice: "it was withdrawn; list the hosts in `sandbox.network.ask`"}
    askwrite: *askhosts
    denyread: &denyhosts {advice: "it was withdrawn; list the hosts in `sandbox.network.deny`"}
    denywrite: *denyhosts
  statusLine:
    refreshintervalms: {advice: "write `refreshInterval`, in seconds"}
  hook group:
    if: &handler {advice: "move it into each entry of this group's `hooks` list"}
    timeout: *handler
    async: *handler
    once: *handler
    statusmessage: *handler
    tool: &matcher {advice: "name the tools in `matcher`, as in `Edit|Write`"}
    tools: *matcher
    toolname: *matcher
    pattern: &condition {advice: "put a rule such as `Bash(git push *)` in `if`, in each entry of `hooks`"}
    condition: *condition
  hook:
    matcher: {advice: "move it out to the group, beside `hooks`"}
    timeoutms: {advice: "write `timeout`, in seconds"}
    timeoutsec: {advice: "write `timeout`"}
    timeoutseconds: {advice: "write `timeout`"}
    condition: &if {advice: "put a rule such as `Bash(git push *)` in `if`"}
    when: *if
    env: {advice: "set the variables in the command, or in the top-level `env`"}
    cwd: {advice: "start the command with `cd`"}

# The keys of a skill in a subagent's frontmatter, and those of a subagent in a skill's.
frontmatter:
  allowedtools: write `tools`, which limits a subagent to those tools; without it, it has them all
  tools: remove it; `allowed-tools` grants tools, and `disallowed-tools` takes them away
  permissionmode: remove it; only a subagent has a mode of its own
  mcpservers: move the servers to `.mcp.json`, or to a subagent

# Besides `permissions.deny` and `permissions.ask`: settings that protect something.
guards:
  - permissions.disableBypassPermissionsMode
  - permissions.disableAutoMode
  - permissions.blockReadsOutsideWorkingDirectories
  - permissions.blockWritesOutsideWorkingDirectories
  - sandbox
  - sandbox.enabled
  - sandbox.filesystem.denyRead
  - sandbox.filesystem.denyWrite
  - sandbox.network.deniedDomains
