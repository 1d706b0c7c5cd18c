"""How Claude Code decides a call, and which calls a rule matches. Nothing here touches a project."""
