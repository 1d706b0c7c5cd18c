# What a hook is given and what it may answer, and the words by which its code is understood.

# The fields of the input. An event that is not listed is not judged.
common_input: [session_id, transcript_path, cwd, hook_event_name, permission_mode, prompt_id, agent_id,
  agent_type, effort, model, context_window, scratchpad_dir]
input:
  PreToolUse: [tool_name, tool_input, tool_use_id, mcp_server]
  PreSkillShellCommand: [tool_name, tool_input, tool_use_id]
  PermissionRequest: [tool_name, tool_input, permission_suggestions, mcp_server]
  PermissionDenied: [tool_name, tool_input, tool_use_id, reason, mcp_server]
  PostToolUse: [tool_name, tool_input, tool_response, tool_use_id, duration_ms, mcp_server]
  PostToolUseFailure: [tool_name, tool_input, tool_use_id, error, is_interrupt, duration_ms, mcp_server]
  PostToolBatch: [tool_calls]
  UserPromptSubmit: [prompt, session_title, source]
  UserPromptExpansion: [prompt, expansion_type, command_name, command_args, command_source]
  Stop: [stop_hook_active, last_assistant_message, background_tasks, session_crons]
  SubagentStop: [stop_hook_active, last_assistant_message, agent_transcript_path, background_tasks,
    session_crons]
  TaskCreated: [task_id, task_subject, task_description, teammate_name, team_name]
  TaskCompleted: [task_id, task_subject, task_description, teammate_name, team_name]
  TeammateIdle: [teammate_name, team_name]
  PreCompact: [trigger, custom_instructions]
  PreModelSwitch: [from_model, to_model, requested_model, source]
  ConfigChange: [source, file_path]
  Elicitation: [mcp_server_name, message, mode, url, elicitation_id, requested_schema]
  ElicitationResult: [mcp_server_name, action, content, mode, elicitation_id]

# The fields of `tool_input`, the main one first.
tool_input:
  Bash: [command, description, timeout, run_in_background, dangerouslyDisableSandbox]
  PowerShell: [command, description, timeout, run_in_background, dangerouslyDisableSandbox]
  Read: [file_path, offset, limit, pages]
  Edit: [file_path, old_string, new_string, replace_all]
  Write: [file_path, content]
  NotebookEdit: [notebook_path, new_source, cell_id, cell_type, edit_mode]
  Glob: [pattern, path]
  Grep: [pattern, path, glob, type, output_mode, multiline, head_limit, offset, context]
  WebFetch: [url, prompt]
  WebSearch: [query, allowed_domains, blocked_domains]

# Names from guides and other agents, in lower case without separators, under the field that is meant.
mistaken_fields:
  tool_input: [input, parameters, params, arguments, args, toolargs, toolparams, toolparameters,
    toolarguments, toolcall, tooluse, inputs]
  tool_name: [tool, name]
  tool_response: [tooloutput, toolresult, output, result, response]
  prompt: [userprompt, usermessage, userinput, message, input, text, content, prompttext]
  hook_event_name: [event, eventname, hookevent, eventtype]
  command: [cmd, script, bashcommand]
  file_path: [path, file, filename, targetfile]
  content: [contents, text, filetext, newcontent]
  new_string: [newstr, newtext, newcontent]

# Where each event's decision goes, with the words that it takes and what each does.
decisions:
  PreToolUse:
    hookSpecificOutput.permissionDecision: {allow: allow, deny: deny, ask: ask, defer: defer}
    decision: {approve: allow, block: deny}
  PermissionRequest:
    hookSpecificOutput.decision.behavior: {allow: allow, deny: deny}
  UserPromptSubmit: &blocking {decision: {approve: null, block: deny}}
  UserPromptExpansion: *blocking
  PostToolUse: *blocking
  PostToolBatch: *blocking
  Stop: *blocking
  SubagentStop: *blocking
  PreCompact: *blocking
  ConfigChange: *blocking
# If one of these is there, it must be a string.
text_keys: [reason, stopReason, systemMessage, permissionDecisionReason, additionalContext]

# What an author means by an answer, wherever it stands. Keys are in lower case without separators.
meant:
  keys: [decision, permissiondecision, behavior, behaviour, permission, action, verdict, status, result]
  words:
    deny: [deny, denied, block, blocked, reject, rejected, refuse, disallow, forbid]
    ask: [ask, confirm, prompt]
    allow: [allow, allowed, approve, approved]
  refusing_flags: [block, blocked, deny, denied, shouldblock, reject, cancel, abort]
  permitting_flags: [allow, allowed, approve, approved, proceed, permitted]

# What the message beside an exit tells of its purpose.
refusal: '(?i)block(?:ed|ing|s)?\b|\bden(?:y|ie[ds])|refus|forbid|prohibit|(?:not|n.t) (?:allowed|permitted)|disallow|protected|reject|violation|🚫|⛔|🛑|禁止|차단'
demand: '(?i)\b(?:must|never|do not|don.t|instead|dangerous|destructive|before (?:you )?(?:stop|finish|commit|push|complet)\w*|fix)\b'
notice: '(?i)warn|remind|\btip\b|\bhint\b|\bnote:|consider|advis|⚠'
no_refusal: "(?i)non-?blocking|(?:not|n't|never|without|would(?: have)?(?: been| be)?) block"
own_failure: '(?i)not (?:found|installed|set|available)|missing|(?:is|are) required|requires|usage|invalid (?:json|input)|pars(?:e|ing)|failed to|could ?n.?o?t|unable to|cannot (?:read|load|find|open)|no (?:input|command|file)|empty|unknown (?:option|arg|event|hook|mode)'
# A command with one of these words checks the project.
checks: '\b(?:test|tests|pytest|jest|vitest|lint|eslint|ruff|mypy|tsc|typecheck|check|clippy|vet|gitleaks|build)\b'

# Library functions by what they do. `*.` is a method of anything.
functions:
  exit: [sys.exit, exit, quit, process.exit, Deno.exit]
  halt: [os._exit]
  print: [print, sys.stdout.write, sys.stdout.buffer.write, console.log, console.info, process.stdout.write]
  complain: [sys.stderr.write, console.error, console.warn, process.stderr.write]
  write: [os.write, fs.writeSync, fs.writeFileSync, Bun.write]
  dump: [json.dump]
  encode: [json.dumps, JSON.stringify]
  parse: [json.load, json.loads, orjson.loads, JSON.parse]
  input: [input, fileinput.input]
  read: [fs.readFileSync, fs.readFile, fs.promises.readFile, fs/promises.readFile, stream/consumers.text]
  open: [open, Response, Bun.file]
  lines: [readline.createInterface]
  variable: [os.getenv, os.environ.get, Deno.env.get]
  search: [re.search, re.match, re.fullmatch, re.findall]
  glob: [fnmatch.fnmatch, fnmatch.fnmatchcase]
  same: [str, String, bool, Boolean, list, set, frozenset, tuple, sorted, int, Number, Object.freeze, Set,
    re.compile, RegExp, Promise.resolve, textwrap.dedent]
  length: [len]
  any: [any, all]
  first: [next]
  record: [dict]
  arguments: [process.argv.slice, Bun.argv.slice]
  kind: [isinstance, Array.isArray]
  require: [require]
  promise: [Promise]
  resolve: [resolved]
  later: [setTimeout]
  listen: ['*.on', '*.once', '*.addListener']
  spawn: [subprocess.run, subprocess.call, subprocess.check_call, subprocess.check_output, subprocess.Popen,
    os.system, os.popen, child_process.exec, child_process.execSync, child_process.execFileSync,
    child_process.spawn, child_process.spawnSync, Bun.spawn, Bun.spawnSync]
  download: [urllib.request.urlopen, requests.get, httpx.get, fetch]
  execute: [exec, eval, Function, vm.runInThisContext, vm.runInNewContext]
  locate: [shutil.which]
methods:
  same: [strip, rstrip, lstrip, trim, trimEnd, trimStart, toString, decode, encode, copy]
  get: [get, pop]
  contains: [includes, has]
  edge: [startswith, endswith, startsWith, endsWith]
  search: [search, match, fullmatch, findall, test, exec]
  index: [indexOf, findIndex]
  find: [find]
  filter: [filter]
  any: [some, every]
  then: [then]
  format: [format]
  append: [append, push, add, unshift]
  extend: [extend]
  update: [update]
node_modules: [fs, path, os, process, readline, child_process, util, url, crypto, stream, http, https, events,
  module, vm, buffer, net, bun]
