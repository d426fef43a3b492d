"""One module for each command, found by its name.

A module defines `command`, a Click command whose docstring is its help, and which may return an
exit status. It imports the layers below `_cli` inside functions, so that `--help` stays quick. A
`TilelabError` or an `OSError` becomes a message and status 2.
"""
