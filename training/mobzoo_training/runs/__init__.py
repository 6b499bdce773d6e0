"""A run's folder and life cycle."""
