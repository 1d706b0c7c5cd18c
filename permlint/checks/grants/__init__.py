"""Checks on what the settings let run unasked."""
