"""Runs: the workflow steps and command lines that start Claude Code."""
