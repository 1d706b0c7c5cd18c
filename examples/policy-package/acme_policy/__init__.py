"""The entry point names this package, and permlint reads the policy.yaml in it."""
