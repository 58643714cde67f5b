"""The target, and the role of every other column."""
