"""How Claude Code reads and judges a shell command."""
