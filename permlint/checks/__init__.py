"""The built-in checks, one module per family, and the engine that runs them."""
