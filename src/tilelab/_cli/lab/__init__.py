"""What the `playtest` and `tune` commands need beyond the shared plumbing."""
