"""The page and its HTTP API. The page, in static/, animates events and holds no rules."""
