"""`permlint server`: the lint, in an editor."""
