"""The link family: Shisen-Sho and Lianliankan. docs/algorithms.md explains the methods."""
