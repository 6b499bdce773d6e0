"""Work on many cores, or on a Ray cluster. Ray is imported only when one is joined."""
