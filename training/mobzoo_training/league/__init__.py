"""League training: PPO against itself, its earlier selves and fixed opponents."""
