"""One seat of a game, for other libraries' learners."""
