"""Brings a settings file in line with a policy's lists."""
