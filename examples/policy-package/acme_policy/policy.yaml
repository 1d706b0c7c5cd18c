version: 1
policy:
  - id: infra
    locked: true
    message: Infrastructure changes go through the pipeline.
    never-allow: [{effect: changes-infrastructure}]
  - id: vendors
    locked: true
    only:
      mcp-servers: ["https://docs.example.com/*"]
ignore:
  - {check: infra, project: "*/deploy-bot", reason: deploying is its job, owner: platform}
