# What Claude Code permits or refuses by itself, whatever the rules say.

# A write to one of these prompts even where an allow rule matches. They count at any depth.
protected_folders: [.git, .config/git, .vscode, .idea, .husky, .cargo, .devcontainer, .yarn, .mvn, .claude]
protected_files: [
  .gitconfig, .gitmodules, .bashrc, .bash_profile, .bash_login, .bash_aliases, .bash_logout, .zshrc, .zprofile,
  .zshenv, .zlogin, .zlogout, .profile, .envrc, .npmrc, .yarnrc, .yarnrc.yml, .pnp.cjs, .pnp.loader.mjs,
  .pnpmfile.cjs, bunfig.toml, .bunfig.toml, .bazelrc, .bazelversion, .bazeliskrc, .pre-commit-config.yaml,
  lefthook.yml, lefthook.yaml, .lefthook.yml, .lefthook.yaml, gradle-wrapper.properties,
  maven-wrapper.properties, .devcontainer.json, .ripgreprc, pyrightconfig.json, .mcp.json, .claude.json]
# Folders inside a protected one that are not protected themselves.
unprotected_folders: [.claude/worktrees]

# WebFetch reaches these unasked. An entry with a path covers only what lies under it.
preapproved_hosts: [docs.python.org]
