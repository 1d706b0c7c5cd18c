"""A policy-as-code linter for Claude Code's permission settings."""

__version__ = "0.1.0"
