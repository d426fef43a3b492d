"""Fitting the screenshot reader's networks to generated pictures. See `__main__.py`."""
