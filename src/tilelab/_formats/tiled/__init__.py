"""Maps of the Tiled editor. The modules here are imported only when a map is read or written."""

SUFFIXES = (".tmx", ".tmj")
