"""Showing a replay: in the terminal, as a page and as a GIF."""
