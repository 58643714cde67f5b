"""What is kept for a visitor between runs of a page."""
