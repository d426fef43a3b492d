"""Searches, bots and hints, each written once against the machine for all families."""
