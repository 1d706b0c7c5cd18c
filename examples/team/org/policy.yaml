# One policy for every repository.
version: 1

policy:
  - id: releases
    message: Releases go through the pipeline.
    never-allow: ["Bash(helm uninstall *)"]
  - id: history
    never-allow: [{operation: force-push}]
  - id: secrets
    must-deny: ["Read(.env)"]

# The rules that `permlint sync` puts in each repository.
permissions:
  allow:
    - Bash(npm test *)
  ask:
    - Bash(helm *un*)
    - Bash(helm *del*)
    - Bash(git push *)
  deny:
    - Read(.env)
