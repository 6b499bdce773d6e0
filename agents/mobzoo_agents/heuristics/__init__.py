"""The heuristic of each game that comes with MobZoo, imported when it is first used."""

BUILT_IN = {
    "explosiv-v0": "mobzoo_agents.heuristics.explosiv:HEURISTIC",
}
