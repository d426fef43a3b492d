"""Slow, obvious rules to check the kernels against. They import nothing from tilelab."""
