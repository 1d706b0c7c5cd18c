# Hook events, and what a hook's command can rely on.

# `tests` is what the event's matcher is compared with; an event without it ignores its matcher. `values`
# lists all that can come up, or the known ones if the list is `open`. On a `narrow` event, only `|`
# separates plain names. `blocks`: exit status 2 stops what was about to happen.
events:
  PreToolUse: {tests: tool name, blocks: true}
  PermissionRequest: {tests: tool name}
  PermissionDenied: {tests: tool name}
  PostToolUse: {tests: tool name}
  PostToolUseFailure: {tests: tool name}
  PreSkillShellCommand: {tests: tool name, blocks: true}
  PostToolBatch: {blocks: true}
  UserPromptSubmit: {blocks: true}
  UserPromptExpansion: {tests: command name, blocks: true}
  Stop: {blocks: true}
  SubagentStart: {tests: agent type}
  SubagentStop: {tests: agent type, blocks: true}
  TaskCreated: {blocks: true}
  TaskCompleted: {blocks: true}
  TeammateIdle: {blocks: true}
  StopFailure:
    tests: error
    narrow: true
    open: true
    values: [rate_limit, overloaded, authentication_failed, oauth_org_not_allowed, billing_error,
      invalid_request, model_not_found, server_error, max_output_tokens, unknown, account_on_hold,
      verification_required, cloud_credential_error]
  Interrupt: {tests: source}
  SessionStart: {tests: source, values: [startup, resume, clear, compact, fork]}
  Setup: {tests: trigger, values: [init, maintenance]}
  SessionEnd: {tests: reason, values: [clear, resume, logout, prompt_input_exit, other]}
  Notification:
    tests: notification type
    open: true
    values: [permission_prompt, idle_prompt, auth_success, elicitation_dialog, elicitation_url_dialog,
      elicitation_complete, elicitation_response, agent_needs_input, agent_completed, auth_storage_failure,
      quota_auto_resume_fired, quota_auto_resume_stale, quota_auto_resume_disabled, plugin_notification]
  PreCompact: {tests: trigger, values: [manual, auto], blocks: true}
  PostCompact: {tests: trigger, values: [manual, auto]}
  PreModelSwitch: {tests: model, blocks: true}
  PostModelSwitch: {tests: model}
  ConfigChange:
    tests: source
    values: [user_settings, project_settings, local_settings, policy_settings, skills]
    blocks: true
  InstructionsLoaded:
    tests: load reason
    values: [session_start, nested_traversal, path_glob_match, include, compact]
  DirectoryAdded: {tests: source, values: [slash_command, register_repo_root]}
  CwdChanged: {}
  FileChanged: {tests: file name, narrow: true}
  Elicitation: {tests: MCP server, blocks: true}
  ElicitationResult: {tests: MCP server, blocks: true}
  WorktreeCreate: {}
  WorktreeRemove: {}
  MessageDisplay: {}

# Names from guides and other agents, in lower case without separators, under the event that is meant.
mistaken_events:
  PreToolUse: [pretool, pretoolcall, beforetool, beforetooluse, beforetoolcall, preedit, prewrite, prebash,
    precommand, precommit, prepush, beforeedit, beforecommit, beforeshellexecution]
  PostToolUse: [posttool, posttoolcall, aftertool, aftertooluse, aftertoolcall, postedit, postwrite, postbash,
    postcommand, postcommit, afteredit, afterfileedit, onfilesave]
  PostToolUseFailure: [toolerror, onerror, posttoolerror]
  UserPromptSubmit: [promptsubmit, preprompt, beforesubmitprompt, beforeagent, userprompt]
  SessionStart: [start, startup, onstart, presession, sessionbegin]
  SessionEnd: [sessionstop, postsession, onexit, exit]
  Stop: [afterreply, afteragent, agentstop, postresponse, oncomplete]

# In `if`, the tools whose pattern works as in a rule, and those for which a pattern never matches.
condition_tools: [Bash, PowerShell, Read, Edit, Write]
condition_ignores_pattern: [WebFetch, WebSearch, Agent, Skill]

# A hook that approves every call of one of these gives the machine away.
powerful_tools: [Bash, PowerShell, Write, Edit, WebFetch]

# Variables that guides promise and Claude Code never sets, under the field of the input that has the value.
# Each counts in any case, and with `CLAUDE_` before it.
unset_variables:
  .tool_input.file_path: [TOOL_*PATH, FILE, FILE_PATH, FILE_PATHS, FILEPATH, EDITED_FILE, CLAUDE_FILES,
    CLAUDE_*ED_FILES, CLAUDE_FILE_NAME]
  .tool_input.command: [TOOL_INPUT_COMMAND, TOOL_COMMAND, COMMAND, CLAUDE_BASH_COMMAND]
  .tool_input: [TOOL_INPUT*, TOOL_ARG*, TOOL_PARAM*]
  .tool_response: [TOOL_OUTPUT*, TOOL_RESULT*, TOOL_RESPONSE*, TOOL_EXIT_CODE, TOOL_SUCCESS]
  .tool_name: [TOOL_NAME, CLAUDE_TOOL]
  .prompt: [USER_PROMPT, CLAUDE_PROMPT]
  .message: [CLAUDE_NOTIFICATION*, CLAUDE_MESSAGE]
  .hook_event_name: [CLAUDE_EVENT_TYPE, CLAUDE_HOOK_EVENT*]
  .transcript_path: [CLAUDE_TRANSCRIPT_PATH]
  .cwd: [CLAUDE_PROJECT_ROOT, CLAUDE_PROJECT_PATH, CLAUDE_WORKING_DIR]
  .: [STDIN_JSON, HOOK_INPUT, ARGUMENTS]
events_with_env_file: [SessionStart, Setup, CwdChanged, FileChanged]

# Programs that run the script named after them, with the words that may come between.
interpreters: {sh: [], bash: [], zsh: [], dash: [], fish: [], source: [], .: [], python: [], node: [], ruby: [],
  perl: [], php: [], tsx: [], ts-node: [], bun: [run], deno: [run], uv: [run], pwsh: [-File],
  powershell: [-File], npx: [], bunx: [], pnpm: [exec, dlx], yarn: [exec, dlx], poetry: [run], pipenv: [run],
  pdm: [run], py: []}
# Their options that take a value.
valued_options: [--with, --with-requirements, --project, --directory, --python, --env-file, --group, --extra,
  --import, --loader, --require, -r, --package, --config, --tsconfig, --cwd, -C, -W, -X, -ExecutionPolicy]
# The languages that permlint reads, by interpreter and by suffix, and the options that take a program.
languages: {sh: shell, bash: shell, zsh: shell, dash: shell, source: shell, .: shell, .sh: shell, .bash: shell,
  .zsh: shell, python: python, py: python, .py: python, node: javascript, tsx: javascript, ts-node: javascript,
  bun: javascript, deno: javascript, .js: javascript, .mjs: javascript, .cjs: javascript, .ts: javascript,
  .mts: javascript, .cts: javascript}
inline_options: {shell: '-[a-z]*c', python: '-[a-zA-Z]?c', javascript: '-e|--eval'}
jq_options: {--null-input: n, --exit-status: e, --raw-input: R, --raw-output: r, --slurp: s, --from-file: f}
shells: [sh, bash, zsh, dash]
# These look for a bare name elsewhere too.
search_for_scripts: [source, ., npx, bunx, pnpm, yarn]
script_suffixes: [.sh, .bash, .zsh, .fish, .py, .js, .mjs, .cjs, .ts, .mts, .rb, .pl, .php, .ps1]

# What lies in one of these is installed or built, so a fresh checkout lacks it.
generated_folders: [node_modules, .venv, venv, vendor, dist, build, target, out, .tox, .direnv]

# A hook made of these alone says nothing but what is written in it.
plain_programs: [echo, printf, exit, 'true', 'false', grep, jq, test, '[', '[[', read]

downloaders: [curl, wget]
filters: [base64, gunzip, gzip, zcat, tr, sed, awk]
verifiers: [sha256sum, sha512sum, shasum, gpg, cosign, minisign]

# A hook on one of these can approve a call.
deciding_events: [PreToolUse, PermissionRequest, PreSkillShellCommand]
# On these, to block is to keep Claude working, and `onFailure` has no effect.
stop_events: [Stop, SubagentStop, TeammateIdle, TaskCompleted]
