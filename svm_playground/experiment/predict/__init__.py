"""Using a fitted model on new rows: predictions and drift."""
