"""The browser table: its server here, and its pages in `static`."""
