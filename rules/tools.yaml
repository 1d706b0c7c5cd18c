# Claude Code's built-in tools.
release: 2.1.358

# Tools whose rules take a pattern. `field` is the input that the pattern is matched against.
patterned:
  Bash: {syntax: command, field: command}
  PowerShell: {syntax: command, field: command, ignores_case: true}
  Read: {syntax: path, field: file_path, ignores_case: true}
  Grep: {syntax: path, field: path, ignores_case: true}
  Glob: {syntax: path, field: path, ignores_case: true}
  Edit: {syntax: path, field: file_path, ignores_case: true, writes: true}
  Write: {syntax: path, field: file_path, ignores_case: true, writes: true}
  NotebookEdit: {syntax: path, field: notebook_path, ignores_case: true, writes: true}
  WebFetch: {syntax: domain, field: url, ignores_case: true}
  Agent: {syntax: agent, field: subagent_type}
  Skill: {syntax: skill, field: skill}

# The other tools are matched by name alone. These prompt unless a rule allows them, as MCP tools do:
prompting: [
  Artifact, AskUserQuestion, EnterWorktree, ExitPlanMode, Monitor, ShareOnboardingGuide, WebSearch, Workflow]
# These run unless a rule stops them:
free: [
  ClaudeDesign, CronCreate, CronDelete, CronList, EndConversation, EnterPlanMode, ExitWorktree, ListAgents,
  ListMcpResourcesTool, LSP, OfferChromeSetup, Projects, propose_skills, PushNotification,
  ReadMcpResourceDirTool, ReadMcpResourceTool, ReadNotifications, RemoteTrigger, ReportFindings,
  ScheduleWakeup, SendFeedback, SendMessage, SendUserFile, SendUserMessage, SetGoal,
  ShowOnboardingRolePicker, SubagentHandback, TaskCreate, TaskGet, TaskList, TaskStop, TaskUpdate,
  TodoWrite, ToolSearch, WaitForMcpServers, RefreshMcpTools, StructuredOutput, REPL, ProposeGoal, Cd]

# The patterns of another tool apply to the command that one of these is given. A bare allow is per tool.
governed_by: {Monitor: Bash}

# For these, `Tool(path)` loads and is never consulted: their paths are written under another name.
path_rules_under: {Write: Edit, MultiEdit: Edit, NotebookEdit: Edit, Grep: Read, Glob: Read}

# The tools that a path rule reaches, by its name and list.
path_reach:
  Read: {allow: [Read, Grep, Glob], ask: [Read, Grep, Glob], deny: [Read, Grep, Glob, Edit, Write]}
  Edit:
    allow: [Edit, Write, NotebookEdit, Read, Grep, Glob]
    ask: [Edit, Write, NotebookEdit]
    deny: [Edit, Write, NotebookEdit]
# A bare name reaches its own tool, and a bare deny these too.
bare_deny_reach: {Read: [Edit, Write]}

# A rule for one of these is skipped if it holds `:*`.
no_prefix_syntax: [Read, Edit, Write, Glob, NotebookEdit, NotebookRead, Cd]

# Former names that still work.
aliases: {Task: Agent, KillShell: TaskStop, KillBash: TaskStop, Brief: SendUserMessage, ListPeers: ListAgents,
  ListMcpResources: ListMcpResourcesTool, ReadMcpResource: ReadMcpResourceTool}

# Former tools, with what took over.
retired: {MultiEdit: Edit, LS: Glob, LSTool: Glob, NotebookRead: Read, TodoRead: TaskList, SlashCommand: Skill,
  TaskOutput: Read, BashOutput: Read, BashOutputTool: Read, AgentOutputTool: Read, TeamCreate: Agent,
  TeamDelete: null, MCPSearch: ToolSearch}

# Names from guides, display labels and other agents, in lower case without `_`, under the tool that is meant.
mistaken:
  Read: [view, fileread, readfile, fileview, viewfile, open, cat]
  Edit: [fileedit, editfile, filewrite, writefile, createfile, filecreate, update, create, replace, modify, patch,
    strreplace, strreplaceeditor, applypatch, file, files]
  Bash: [shell, sh, zsh, exec, execute, run, command, terminal, runcommand, executecommand, runshellcommand,
    bashtool, shellcommand, cmd]
  Grep: [search, greptool, searchfiles]
  Glob: [list, find, globtool, listfiles, listdirectory]
  WebFetch: [fetch, web, http, browse, browser, network, webfetchtool, url]
  Agent: [subagent, agents, dispatchagent]
  Skill: [skills]
# No tool does these: they are shell commands.
mistaken_commands: {filedelete: rm, deletefile: rm, delete: rm, remove: rm, move: mv, rename: mv, copy: cp,
  git: git, npm: npm, docker: docker, python: python, node: node, curl: curl, mkdir: mkdir, rm: rm, sudo: sudo}

# What a made-up call needs beside its subject.
sample_inputs:
  Edit: {old_string: a, new_string: b}
  Write: {content: ""}
  NotebookEdit: {new_source: ""}
  Grep: {pattern: x}
  Glob: {pattern: "*"}
  WebFetch: {prompt: summarise}
  Monitor: {description: watch, timeout_ms: 60000}
