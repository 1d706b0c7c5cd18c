"""Settings files: finding, reading, validating, merging and editing them."""
