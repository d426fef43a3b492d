"""Games, turns, undo and records, written once for all families."""
