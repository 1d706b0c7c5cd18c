"""Reads the files that define a project's scripts. Nothing in them is run."""
