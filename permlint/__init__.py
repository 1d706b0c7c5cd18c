"""A policy-as-code linter for Claude Code's permission settings."""

__version__ = "0.2.0"
