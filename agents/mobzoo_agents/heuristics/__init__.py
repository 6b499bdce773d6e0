"""The heuristic of each game that comes with MobZoo, imported when it is first used."""

BUILT_IN = {
    ("bootleggers-v0", 0): "mobzoo_agents.heuristics.bootleggers:HEURISTIC",
    ("bootleggers-v1", 1): "mobzoo_agents.heuristics.bootleggers:HEURISTIC_V1",
    ("explosiv-v0", 0): "mobzoo_agents.heuristics.explosiv:HEURISTIC",
    ("gangster-v0", 0): "mobzoo_agents.heuristics.gangster:HEURISTIC",
    ("gangster-v0", 1): "mobzoo_agents.heuristics.gangster_v1:HEURISTIC",
    ("nostra_city-v0", 0): "mobzoo_agents.heuristics.nostra_city:HEURISTIC",
    ("nostra_city-v1", 1): "mobzoo_agents.heuristics.nostra_city:HEURISTIC_V1",
}
"""By game, and by the N of `heuristic-vN`."""
