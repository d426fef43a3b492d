"""Replaying players' claims against the server's own level."""
