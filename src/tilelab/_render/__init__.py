"""Drawing games: as terminal text, as pictures and as animations. Nothing here knows a rule."""
