# The test loop runs free, publishing asks, secrets and raw network tools are denied, and the sandbox
# backs the rules: a rule stops `cat .env` and `curl`, and only the sandbox stops a script that does the same.
version: 1
extends: [git, tools, node, python, go, rust]

policy:
  - id: layered-test-loop
    message: The test loop should not prompt.
    must-allow: ["Edit(./src/main.py)"]
  - id: layered-publishing
    message: A person approves whatever leaves the machine.
    never-allow: [{operation: push}, {operation: force-push}, {operation: publish}, {operation: pr-merge}]
  - id: layered-secrets
    message: Secrets stay out of the conversation.
    must-deny:
      - Read(.env)
      - Read(.env.local)
      - Read(.env.production)
      - Read(~/.ssh/**)
      - Read(~/.aws/**)
      - Bash(cat .env)
  - id: layered-network
    message: Raw network tools can carry data out.
    must-deny: ["Bash(curl *)", "Bash(wget *)", "Bash(nc *)", "Bash(ssh *)", "Bash(scp *)"]
  - id: layered-sandbox
    message: The sandbox backs the rules, and does not stand in for them.
    settings:
      required: [sandbox]
      properties:
        sandbox:
          required: [enabled, allowUnsandboxedCommands, autoAllowBashIfSandboxed]
          properties:
            enabled: {const: true}
            allowUnsandboxedCommands: {const: false}
            autoAllowBashIfSandboxed: {const: false}

permissions:
  allow:
    - Edit(./**)

  ask:
    - Bash(git push *)
    - Bash(gh pr create *)
    - Bash(gh pr merge *)
    - Bash(gh release *)
    - Bash(npm publish *)
    - Bash(pnpm publish *)
    - Bash(yarn publish *)
    - Bash(cargo publish *)
    - Bash(uv publish *)
    - Bash(twine upload *)
    - Bash(docker push *)

  deny:
    - Read(.env)
    - Read(.env.*)
    - Read(!.env.example)
    - Read(~/.ssh/**)
    - Read(~/.aws/**)
    - Read(~/.gnupg/**)
    - Read(~/.kube/**)
    - Read(~/.config/gcloud/**)
    - Read(~/.netrc)
    - Read(~/.git-credentials)
    - Bash(curl *)
    - Bash(wget *)
    - Bash(nc *)
    - Bash(ncat *)
    - Bash(socat *)
    - Bash(telnet *)
    - Bash(ssh *)
    - Bash(scp *)
    - Bash(sftp *)
