"""The heuristic of each game that comes with MobZoo."""
