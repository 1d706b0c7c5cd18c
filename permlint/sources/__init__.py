"""Finds, parses, merges and edits each kind of file, and builds a project from them."""
