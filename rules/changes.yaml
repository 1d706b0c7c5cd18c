# What `permlint diff` makes of a change, beyond the verdict on a call. docs/diff.md explains the risks.

# What a command can do, by its effect in commands/.
effects:
  runs-as-root: [critical, it runs as root]
  wipes-disk: [critical, it can wipe a disk]
  runs-code: [critical, it can run any code]
  changes-infrastructure: [high, it changes infrastructure]
  loses-work: [high, it can destroy work]
  publishes: [high, it publishes]
  reads-secrets: [high, it can print secrets]
  changes-machine: [medium, it changes the machine or its processes]
  reaches-network: [medium, it reaches the network]
  runs-code-indirectly: [medium, it can be made to run other code]
  runs-project-script: [low, it runs the project's own scripts]

# Files that show what a path rule is about, the most telling first, and folders whose files are secret.
secret_examples: [.env, .env.local, .env.production, secrets/api.key, credentials.json, server.pem, server.key, id_rsa]
secret_folders: [secrets, .secrets, credentials, .ssh, .aws, .gnupg, .kube]

# `freedom` orders the modes by how much runs unasked. A mode that `refuses` denies where the others prompt,
# and one that `plans` holds edits back.
modes:
  plan: {freedom: 0, plans: true, risk: low, effect: files are not edited before a plan is approved}
  dontAsk: {freedom: 1, refuses: true, risk: low, effect: a call that no rule allows is denied}
  default: {freedom: 1, risk: low, effect: a call that no rule allows asks first}
  classified plan: {freedom: 1.5, plans: true, risk: medium, effect: 'while planning, any file is read unasked and a classifier answers for commands'}
  acceptEdits: {freedom: 2, risk: medium, effect: 'edits and file commands such as `rm` run unasked in the working directories'}
  auto: {freedom: 3, risk: high, effect: a classifier answers most prompts}
  bypassPermissions: {freedom: 4, risk: critical, effect: everything runs unasked unless a deny or ask rule names it}

# In the tables below, a key under `sandbox` counts only while the sandbox is on. `effect` is what holds on
# the wider side.

# Settings with one `loose` value. True and false stand for any value that is set or not set.
switches:
  sandbox.enabled: {loose: false, risk: high, effect: commands run outside any sandbox}
  sandbox.autoAllowBashIfSandboxed: {loose: true, risk: medium, effect: commands run unasked inside the sandbox}
  sandbox.failIfUnavailable: {loose: false, risk: medium, effect: commands run unconfined if the sandbox cannot start}
  sandbox.allowUnsandboxedCommands: {loose: true, default: true, risk: medium, effect: a command can ask to leave the sandbox}
  sandbox.filesystem.disabled: {loose: true, risk: high, effect: sandboxed commands reach every file}
  sandbox.limits: {loose: network, risk: high, effect: sandboxed commands reach every file}
  sandbox.network.allowAllUnixSockets: {loose: true, risk: high, effect: "sandboxed commands reach every Unix socket, Docker's too"}
  sandbox.network.allowLocalBinding: {loose: true, risk: low, effect: sandboxed commands can listen on local ports}
  sandbox.network.strictAllowlist: {loose: false, risk: medium, effect: hosts outside the list can be approved}
  sandbox.network.allowManagedDomainsOnly: {loose: false, risk: medium, effect: other files can allow hosts}
  sandbox.filesystem.allowManagedReadPathsOnly: {loose: false, risk: medium, effect: other files can reopen paths}
  sandbox.allowManagedExcludedCommandsOnly: {loose: false, risk: medium, effect: other files can exclude commands}
  sandbox.credentials.preset: {loose: none, risk: high, effect: sandboxed commands can read stored credentials}
  sandbox.credentials.allowPlaintextInject: {loose: true, risk: medium, effect: credentials can be sent without TLS}
  sandbox.enableWeakerNestedSandbox: {loose: true, risk: medium, effect: sandboxed commands see the host's processes}
  sandbox.enableWeakerNetworkIsolation: {loose: true, risk: medium, effect: a system service can carry data out}
  sandbox.allowAppleEvents: {loose: true, risk: high, effect: a command can have another application run code}
  sandbox.allowNestedUserNamespaces: {loose: true, risk: medium, effect: sandboxed commands can create namespaces}
  sandbox.allowNewRepositories: {loose: true, risk: low, effect: sandboxed commands can create git repositories}
  permissions.disableBypassPermissionsMode: {loose: false, risk: high, effect: '`bypassPermissions` mode can be chosen'}
  permissions.disableAutoMode: {loose: false, also: disableAutoMode, risk: medium, effect: '`auto` mode can be chosen'}
  permissions.blockReadsOutsideWorkingDirectories: {loose: false, risk: medium, effect: reads outside the working directories can be approved}
  permissions.blockWritesOutsideWorkingDirectories: {loose: false, risk: medium, effect: writes outside the working directories can be approved}
  permissions.denyInsteadOfPrompting: {loose: false, risk: low, effect: a call that no rule allows can be approved}
  permissions.webFetchAllowRulesSkipAsk: {loose: true, risk: medium, effect: a WebFetch allow beats an ask}
  useAutoModeDuringPlan: {loose: true, default: true, risk: medium, effect: in plan mode a classifier answers prompts}
  skipDangerousModePermissionPrompt: {loose: true, risk: low, effect: '`bypassPermissions` mode starts without a warning'}
  skipWebFetchPreflight: {loose: true, risk: low, effect: hosts are fetched without the check against a blocklist}
  enableAllProjectMcpServers: {loose: true, risk: high, effect: 'every server in `.mcp.json` starts unasked'}
  allowManagedPermissionRulesOnly: {loose: false, risk: high, effect: the rules of other files count}
  allowManagedHooksOnly: {loose: false, risk: high, effect: the hooks of other files run}
  allowManagedMcpServersOnly: {loose: false, risk: high, effect: other files can allow MCP servers}
  strictPluginOnlyCustomization: {loose: false, risk: medium, effect: 'skills, agents, hooks and servers can come from outside plugins'}
  disableSideloadFlags: {loose: false, risk: medium, effect: flags can load plugins and servers}
  disableCommandPluginSources: {loose: false, risk: medium, effect: a plugin source can run a command}
  disableSkillShellExecution: {loose: false, risk: medium, effect: skills can run shell commands as they load}
  disableClaudeAiConnectors: {loose: false, risk: medium, effect: the account's connectors are available}
  disableRemoteControl: {loose: false, risk: medium, effect: a session can be controlled from elsewhere}

# Lists and maps. Each entry either `grants` or guards; `entries` says how one can contain another. A list that
# is `closed` allows everything until it is set. With `moot`, that switch makes the list say nothing.
# In a map with `vetoes`, a `false` overrides settings that may not have been read.
lists:
  permissions.additionalDirectories: {grants: true, entries: folder, risk: medium, effect: its files can be read unasked}
  enabledMcpjsonServers: {grants: true, moot: enableAllProjectMcpServers, risk: high, effect: the server starts unasked}
  disabledMcpjsonServers: {risk: medium, effect: the server can start}
  allowedMcpServers: {grants: true, closed: true, risk: medium, effect: such a server can be used}
  deniedMcpServers: {risk: medium, effect: such a server can be used}
  enabledPlugins: {grants: true, vetoes: true, risk: high, effect: "the plugin's hooks, servers and skills load"}
  extraKnownMarketplaces: {grants: true, risk: medium, effect: plugins can come from it}
  strictKnownMarketplaces: {grants: true, closed: true, risk: medium, effect: plugins can come from it}
  blockedMarketplaces: {risk: medium, effect: plugins can come from it}
  allowedHttpHookUrls: {grants: true, closed: true, risk: medium, effect: hooks can post there}
  httpHookAllowedEnvVars: {grants: true, closed: true, risk: medium, effect: hooks can send it}
  autoMode.allow: {grants: true, risk: medium, effect: the classifier is told to pass this}
  autoMode.environment: {grants: true, risk: low, effect: the classifier is told to trust this}
  autoMode.soft_deny: {risk: medium, effect: the classifier may pass this}
  autoMode.hard_deny: {risk: high, effect: the classifier may pass this}
  sandbox.excludedCommands: {grants: true, entries: command, risk: high, effect: it runs outside the sandbox}
  sandbox.network.allowedDomains: {grants: true, entries: host, risk: medium, effect: &connect sandboxed commands can connect to it}
  sandbox.network.deniedDomains: {entries: host, risk: medium, effect: *connect}
  sandbox.network.allow: {grants: true, risk: medium, effect: *connect}
  sandbox.network.ask: {risk: medium, effect: *connect}
  sandbox.network.deny: {risk: medium, effect: *connect}
  sandbox.network.trustGitOverSsh: {grants: true, risk: medium, effect: *connect}
  sandbox.network.allowUnixSockets: {grants: true, risk: high, effect: *connect}
  sandbox.network.allowLocalPorts: {grants: true, risk: medium, effect: *connect}
  sandbox.network.allowMachLookup: {grants: true, risk: medium, effect: *connect}
  sandbox.filesystem.allowWrite: {grants: true, entries: folder, risk: medium, effect: &write sandboxed commands can write to it}
  sandbox.filesystem.denyWrite: {entries: folder, risk: medium, effect: *write}
  sandbox.filesystem.allowRead: {grants: true, entries: folder, risk: medium, effect: &read sandboxed commands can read it}
  sandbox.filesystem.denyRead: {entries: folder, risk: medium, effect: *read}
  sandbox.filesystem.allow: {grants: true, risk: medium, effect: &reach sandboxed commands can reach it}
  sandbox.filesystem.ask: {risk: medium, effect: *reach}
  sandbox.filesystem.deny: {risk: medium, effect: *reach}
  sandbox.credentials.files: {risk: high, effect: *read}
  sandbox.credentials.envVars: {risk: high, effect: *read}
  sandbox.ignoreViolations: {grants: true, risk: low, effect: these violations go unreported}

# Settings for which any new value widens. The credential commands of risks.yaml are among them too.
# With `is_command`, the code of the script that it starts is compared as well.
values:
  customHeadersHelper: &runs {is_command: true, risk: high, effect: the command runs unasked}
  processWrapper: *runs
  policyHelper.path: *runs
  statusLine.command: *runs
  subagentStatusLine.command: *runs
  fileSuggestion.command: *runs
  sandbox.ripgrep.command: *runs
  sandbox.bwrapPath: *runs
  sandbox.socatPath: *runs
  sandbox.network.httpProxyPort: &proxy {risk: high, effect: another proxy filters the sandbox's traffic}
  sandbox.network.socksProxyPort: *proxy

# Variables in `env` that guard while they are on, and the values that turn one on.
guard_variables:
  CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: {risk: high, effect: 'commands, hooks and MCP servers inherit the credentials in the environment'}
on_values: ['1', 'true', 'yes', 'on']

# Keys in the frontmatter of a skill or command that guard while they are on.
guard_headers:
  disable-model-invocation: {risk: medium, effect: 'Claude can start it by itself, with all that it grants'}

# A subagent whose `memory` is one of these scopes has these tools, whatever its `tools` list.
agent_memory: {scopes: [user, project, local], tools: [Read, Write, Edit]}

# A hook on one of these events can stop a call or a change of settings, so to lose it widens access.
guard_events: [PreToolUse, PermissionRequest, PreSkillShellCommand, UserPromptSubmit, ConfigChange]

# The seconds that a hook has if it sets no `timeout`, by its type or its event; the lower one holds.
hook_timeouts: {command: 600, prompt: 30, agent: 60, UserPromptSubmit: 30}

# For each of the `credential_commands` in risks.yaml.
credential_command: {is_command: true, risk: high, effect: "the command runs unasked at start-up, and supplies credentials"}
