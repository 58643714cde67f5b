"""One HTML file that opens with no server, no network and no Python."""
