"""Predicting players' win rates from bots' games."""
