"""A table with a person at it."""
