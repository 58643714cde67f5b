"""The linear kernel, which has an explicit w and so a shortcut on many rows."""
