"""Making new levels that can be cleared, of a chosen difficulty."""
