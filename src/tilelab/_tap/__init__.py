"""The tap family: SameGame and its relatives."""
