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
