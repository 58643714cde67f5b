"""Taking in a table, and the account of its columns."""
