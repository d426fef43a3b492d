"""Level files, bare grids and game IDs. Nothing here loads Numba."""
