"""Checks against a team's config."""
