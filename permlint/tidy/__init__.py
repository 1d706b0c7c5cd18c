"""Turns grown rule lists into short, clean ones."""
