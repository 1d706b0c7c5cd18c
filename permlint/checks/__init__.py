"""The built-in checks, and the engine that runs them."""
