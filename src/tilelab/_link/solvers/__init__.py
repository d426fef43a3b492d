"""Deciding whether a board can be cleared, and how."""
