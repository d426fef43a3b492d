"""What the `play` command needs beyond the shared plumbing."""
