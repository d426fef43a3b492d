"""Compiling the kernels and some levels into an engine that a game can ship."""
