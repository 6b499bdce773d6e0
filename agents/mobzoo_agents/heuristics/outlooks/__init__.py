"""Each game's outlook. `python -m tools.fit_outlook GAME` fits the weights to `measure`."""
