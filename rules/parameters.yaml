# For the tools whose rules take a pattern: the inputs that a deny or ask can test as `Tool(parameter:value)`.
# Any other text before a colon is part of the pattern, as in `Bash(git push:*)`.
Bash: [timeout, description, run_in_background, dangerouslyDisableSandbox]
PowerShell: [timeout, description, run_in_background]
Read: [offset, limit, pages, allow_large]
Grep: [pattern, glob, output_mode, type, context, head_limit, offset, multiline, -A, -B, -C, -i, -n, -o]
Glob: [pattern]
Edit: [old_string, new_string, replace_all]
Write: [content]
NotebookEdit: [cell_id, cell_type, edit_mode, new_source]
WebFetch: [prompt, offset]
Agent: [subagent_type, description, prompt, model, effort, run_in_background, name, team_name, mode, isolation]
Skill: [args]
