"""Checks on rules that do nothing, or miss what they guard."""
