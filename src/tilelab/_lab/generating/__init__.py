"""Making new swap levels in the manner of given ones."""
