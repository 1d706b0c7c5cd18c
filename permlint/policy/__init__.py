"""What a team requires: config, expectations, suppressions and the baseline."""
