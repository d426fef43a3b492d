"""Playtests as files. Reports work from `Playtest.to_dict()`, which a resumed run has on disk."""
