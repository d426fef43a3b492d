"""Searches, bots and hints, each written once for all families, against `KERNEL_TABLE`."""
