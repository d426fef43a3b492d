"""What `check` looks for in a swap level."""
