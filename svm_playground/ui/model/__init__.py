"""One model on screen: its plot, its tools and its figures."""
