"""What a change to the settings grants and revokes."""
