"""The inner loops, which numba compiles on first use and keeps on disk."""
