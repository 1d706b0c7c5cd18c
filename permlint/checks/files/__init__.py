"""Checks on files, their keys and their values."""
