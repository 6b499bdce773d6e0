"""Agents' games as data to learn from: chat turns, and arrays for offline RL."""
