"""The HTTP API. A route's docstring is its description in /openapi.json."""
