# How Claude Code is started outside a person's own session: by a `claude` command line, or by its GitHub Action.

# Flags that take one value, or every word up to the next flag. Any other flag takes none.
valued_flags: [permission-mode, settings, setting-sources, permission-prompt-tool, plugin-dir, agents, agent, model,
  fallback-model, effort, max-turns, max-budget-usd, max-thinking-tokens, output-format, input-format, json-schema,
  system-prompt, system-prompt-file, append-system-prompt, append-system-prompt-file, session-id, name, debug-file]
list_flags: [allowedTools, disallowedTools, tools, add-dir, mcp-config, betas]
flag_aliases: {allowed-tools: allowedTools, disallowed-tools: disallowedTools}
# These start a session without hooks.
hookless_flags: [bare, safe-mode]
# These hold a session back, each with what is true without it.
restraining_flags:
  strict-mcp-config: the MCP servers of the project, the user and plugins can start
# What these bring in is not read.
unread_flags:
  permission-prompt-tool: a tool answers the prompts
  plugin-dir: it loads a plugin from a folder
  agents: it defines subagents on the command line
# These start no session.
subcommands: [agents, auth, auto-mode, config, doctor, install, mcp, migrate-installer, plugin, plugins, setup-token,
  update, upgrade]
inert_flags: [-v, --version, -h, --help]
package_runners: [npx, bunx, pnpx, pnpm, yarn, npm, bun]
# A flag in the arguments of one of these is only text.
printers: '(?i)echo|printf?|grep|rg|sed|awk|cat|test|\[|.*(log|info|warn|error|die|fail|assert|usage|say).*'
# The keys under which CI files hold shell text.
script_keys: [run, script, before_script, after_script, command, commands, cmd, cmds, bash]

action:
  # The action joins the values of these. Of any other flag it passes on the last.
  joined_flags: [allowedTools, allowed-tools, disallowedTools, disallowed-tools, mcp-config, add-dir]
  # What it allows when it answers a mention, by major version.
  mention_rules:
    '0': [Read, Glob, Grep, Edit, Write, 'Bash(git add:*)', 'Bash(git commit:*)', 'Bash(git push:*)', 'Bash(git rm:*)']
    '1': [Read, Glob, Grep, 'Bash(git add:*)', 'Bash(git commit:*)', 'Bash(git rm:*)']
  # The inputs that only one major version reads, with what to write in the other.
  inputs:
    '0':
      allowed_tools: '`--allowedTools` in `claude_args`'
      disallowed_tools: '`--disallowedTools` in `claude_args`'
      mcp_config: '`--mcp-config` in `claude_args`'
      claude_env: '`env` in `settings`'
      direct_prompt: '`prompt`'
      override_prompt: '`prompt`'
      custom_instructions: '`--append-system-prompt` in `claude_args`'
      max_turns: '`--max-turns` in `claude_args`'
      model: '`--model` in `claude_args`'
      timeout_minutes: "the job's `timeout-minutes`"
      experimental_allowed_domains: '`sandbox.network.allowedDomains` in `settings`'
    '1':
      claude_args: '`allowed_tools` and `disallowed_tools`, or move to `@v1`'
      prompt: '`direct_prompt`, or move to `@v1`'
      plugins: '`@v1`'
      plugin_marketplaces: '`@v1`'
      allowed_non_write_users: '`@v1`'
  # Expressions whose values cannot hold a blank, a comma or a bracket, each with a stand-in.
  plain_expressions:
    '[\w.]+[._]number|github\.run_id': '1'
    'github\.repository': owner/repository
    'github\.repository_owner': owner
    '[\w.]+[._]sha': 0a1b2c3
    'runner\.temp': /home/runner/work/_temp
    'github\.workspace': .

# Anyone can cause these events, and the run has the repository's secrets.
public_events: [issues, issue_comment, discussion, discussion_comment, pull_request_target, pull_request_review,
  pull_request_review_comment, workflow_run]
# Unless they are limited to these types, which take some access to the repository.
member_types: [labeled, unlabeled, assigned, unassigned, milestoned, review_requested]
# A condition that mentions one of these is taken to keep strangers out.
gates: '(?i)author_association|actor|\.login|head\.repo|head_repository|pull_requests|\blabels?\b|workflow_run\.event|(needs|steps)\.[\w.-]{0,80}(auth|perm|allow|member|trust|access|collab|approv|gate|team)'
# A checkout with one of these holds a stranger's code.
foreign_checkouts: 'head[._]sha|refs/pull/|merge_commit_sha|head\.repo\.|head_repository\.'
# What a stranger's text must not be able to bring about.
harms:
  runs-as-root: act as root
  runs-code: run any code
  reads-secrets: print secrets
  changes-infrastructure: change infrastructure
  reaches-network: send data to any host
# Nor these, which change the repository with the job's token.
token_commands: [gh api -X PUT repos/owner/repository/contents/file, gh pr merge 1, gh workflow run release.yml,
  gh release create v1, 'git push origin HEAD:main']
# Commands that run the checkout's own code, which counts where Claude or a stranger can write that code.
build_commands: [npm test, npm run build, npm run test, npm run lint, npm install, npm ci, pnpm test, pnpm install,
  yarn test, yarn install, bun test, bun install, make, make test, pytest, uv run pytest, cargo test, cargo build,
  go test ./..., mvn test, ./gradlew test, dotnet test]
