"""Reads the code that a hook runs, without running it, and reduces each language to the same facts."""
