"""The log of permission prompts, and the rules that it suggests."""
