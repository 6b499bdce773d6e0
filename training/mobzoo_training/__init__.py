"""Self-play training, evaluation and tournaments."""
