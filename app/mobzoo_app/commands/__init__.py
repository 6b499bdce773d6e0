"""The commands of `mobzoo`."""
