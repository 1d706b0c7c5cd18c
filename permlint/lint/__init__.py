"""One run of the lint: select, suppress, baseline and fix, in parallel."""
