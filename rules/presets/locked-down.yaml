# For managed settings and unattended runs. Nobody is there to ask, so what is not allowed is denied:
# Claude Code can read, edit and commit inside the project, and reach nothing outside it.
version: 1

policy:
  - id: locked-down-mode
    message: Nothing may wait for an answer, or skip the rules.
    settings:
      required: [permissions]
      properties:
        permissions:
          required: [defaultMode, disableBypassPermissionsMode]
          properties: {defaultMode: {const: dontAsk}, disableBypassPermissionsMode: {const: disable}}
  - id: locked-down-sandbox
    message: Every command runs in the sandbox, or not at all.
    settings:
      required: [sandbox]
      properties:
        sandbox:
          required: [enabled, failIfUnavailable, allowUnsandboxedCommands, autoAllowBashIfSandboxed]
          properties:
            enabled: {const: true}
            failIfUnavailable: {const: true}
            allowUnsandboxedCommands: {const: false}
            autoAllowBashIfSandboxed: {const: false}
            excludedCommands: {maxItems: 0}
  - id: locked-down-locks
    message: No user or project may add rules, hooks, servers or hosts.
    scope: managed
    settings:
      required: [allowManagedPermissionRulesOnly, allowManagedHooksOnly, allowManagedMcpServersOnly, sandbox]
      properties:
        allowManagedPermissionRulesOnly: {const: true}
        allowManagedHooksOnly: {const: true}
        allowManagedMcpServersOnly: {const: true}
        sandbox:
          required: [network, filesystem]
          properties:
            network: {required: [allowManagedDomainsOnly], properties: {allowManagedDomainsOnly: {const: true}}}
            filesystem: {required: [allowManagedReadPathsOnly], properties: {allowManagedReadPathsOnly: {const: true}}}
  - id: locked-down-network
    message: Nothing leaves the machine.
    must-deny: [WebFetch, WebSearch, "mcp__*", "Bash(curl *)", "Bash(wget *)", "Bash(nc *)", "Bash(ssh *)"]
    never-allow: [{operation: push}, {operation: publish}, {operation: gh-api-write}]
  - id: locked-down-secrets
    message: Secrets stay out of the conversation.
    must-deny: ["Read(.env)", "Read(.env.*)", "Read(~/.ssh/**)", "Read(~/.aws/**)", "Bash(printenv *)"]
  - id: locked-down-machine
    message: Only the project may change, and no work may be lost.
    must-deny: ["Bash(sudo *)", "Edit(.claude/settings.json)", "Edit(.github/workflows/**)"]
    never-allow:
      - Edit(//etc/**)
      - operation: inline-code
      - operation: package-install
      - operation: discard-changes
      - operation: recursive-delete
  - id: locked-down-work
    message: An unattended run must be able to do its work.
    must-allow: ["Edit(./src/main.py)", "Bash(git add *)", "Bash(git commit -m fix)"]

permissions:
  allow:
    - Edit(./**)
    - Bash(git add *)
    - Bash(git commit *)
    - Bash(git switch -c *)

  deny:
    - WebFetch
    - WebSearch
    - mcp__*
    - Read(.env)
    - Read(.env.*)
    - Read(~/.ssh/**)
    - Read(~/.aws/**)
    - Read(~/.gnupg/**)
    - Read(~/.kube/**)
    - Read(~/.config/gcloud/**)
    - Read(~/.netrc)
    - Read(~/.git-credentials)
    - Edit(.claude/settings.json)
    - Edit(.claude/settings.local.json)
    - Edit(.github/workflows/**)
    - Edit(.permlint*)
    - Bash(sudo *)
    - Bash(su *)
    - Bash(printenv *)
    - Bash(curl *)
    - Bash(wget *)
    - Bash(nc *)
    - Bash(socat *)
    - Bash(ssh *)
    - Bash(scp *)
    - Bash(gh *)
    - Bash(git push *)
    - Bash(git switch -c -*)
    - Bash(git switch -c * -*)
