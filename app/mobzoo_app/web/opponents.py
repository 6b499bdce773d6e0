"""The opponents that the lobby offers, with a word on how strong each is."""

from mobzoo_agents.pretrained import LEVELS

_LEVELS = {f"pretrained:level={level}": level for level in LEVELS} | {"pretrained": max(LEVELS)}
_OTHERS = {
    "heuristic": "follows rules of thumb, and can be outwitted",
    "search": "thinks ahead, and is stronger than the heuristic",
    "champion": "usually the hardest: the full network, which also thinks ahead",
    "random": "the weakest: makes any legal move, for learning the rules",
}
# The top level goes by its bare name, which games saved before there were levels have.
USUAL_AGENTS = (*(at for at in _LEVELS if at != f"pretrained:level={max(LEVELS)}"), *_OTHERS)


def described(name: str) -> dict[str, str]:
    if level := _LEVELS.get(name):
        return {"label": f"Level {level}", "about": LEVELS[level]}
    return {"label": name, "about": _OTHERS.get(name, "")}
