"""What a project's scripts do, and the commands that start them."""
