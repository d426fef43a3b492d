"""A module for each command of `interface`, loaded only when that command runs.

Its `run` takes the `Arguments`, and may return an exit status. A `TilelabError` or an `OSError`
becomes a message and status 2. `drawing` is slow to load, so --json does without it where it can.
"""
