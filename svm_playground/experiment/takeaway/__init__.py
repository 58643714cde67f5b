"""Using a fitted model: exports, predictions and drift."""
