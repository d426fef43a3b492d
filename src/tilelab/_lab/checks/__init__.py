"""What `check` looks for: a module for each family."""
