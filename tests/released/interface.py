"""The public signatures, flags and routes, as data.

`python -m tests.released.interface` prints them. `interface.json` is what it printed at commit
13bd57c.
"""

import dataclasses
import inspect
import json
from importlib import import_module
from pkgutil import resolve_name

import pydantic
import typer

PACKAGES = ("mobzoo", "mobzoo.testing", "mobzoo.text", "mobzoo_agents", "mobzoo_training")
SHOWN_IN_THE_DOCS = {
    "mobzoo.core.chance": "die luck shuffle",
    "mobzoo.core.compiler": "Code rule",
    "mobzoo.core.components": "Components",
    "mobzoo.core.events": "EventKind emit number ordinal whisper",
    "mobzoo.core.layout": "Actions squash",
    "mobzoo.core.masks": "count_legal nth_legal",
    "mobzoo.core.memory": "scratch_ints",
    "mobzoo.core.negotiation.conduct": "Conduct",
    "mobzoo.core.negotiation.offers": "menu on_table spell",
    "mobzoo.core.negotiation.options": "TalkOptions",
    "mobzoo.core.negotiation.sit_down": "SitDown",
    "mobzoo.core.negotiation.state": "TalkState",
    "mobzoo.core.negotiation.terms": "Terms",
    "mobzoo.core.options": "Options",
    "mobzoo.core.records": "F32 I8 I16 Array Many Record",
    "mobzoo.core.state": "NOBODY GameState player_name seat_after",
    "mobzoo_app.cli": "main",
}


def public_names():
    names = {package: import_module(package).__all__ for package in PACKAGES}
    names |= {module: listed.split() for module, listed in SHOWN_IN_THE_DOCS.items()}
    for module, listed in names.items():
        for name in listed:
            yield f"{module}:{name}"
            if inspect.isclass(found := resolve_name(f"{module}:{name}")):
                yield from (f"{module}:{name}.{member}" for member in _members(found))


def _members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("mobzoo")]
    names = {name for base in ours for name in vars(base)} & set(dir(kind))
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def parameters(name):
    """As `name`, `name=default` or `*name`, with `/` and `*` where a signature has them."""
    found = resolve_name(name)
    ours = (getattr(found, "__module__", None) or "").startswith("mobzoo")
    if not (ours and (inspect.isfunction(found) or inspect.isclass(found))):
        return []
    if inspect.isclass(found) and issubclass(found, pydantic.BaseModel):
        return ["*", *(f"{key}={field.default!r}" for key, field in found.model_fields.items())]
    try:
        signature = inspect.signature(found)
    except ValueError:
        return []
    listed = []
    for one in signature.parameters.values():
        if one.kind == one.KEYWORD_ONLY and not any(word.startswith("*") for word in listed):
            listed.append("*")
        stars = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, "")
        default = "" if one.default is one.empty else f"={_shown(one.default)}"
        listed.append(stars + one.name + default)
    return listed


def _shown(default):
    return "..." if callable(default) or dataclasses.is_dataclass(default) else repr(default)


def commands():
    from mobzoo_app.cli import app

    return {
        name: [
            f"{word}={one.default!r}" if not one.required else word
            for one in command.params
            for word in (*one.opts, *one.secondary_opts)
        ]
        for name, command in typer.main.get_command(app).commands.items()
    }


def routes():
    from mobzoo_app.web.server import create_app

    return sorted(
        f"{method} {route.path}"
        for route in create_app(None).routes
        for method in getattr(route, "methods", None) or ["GET"]
    )


if __name__ == "__main__":
    found = {
        "signatures": {name: " | ".join(parameters(name)) for name in public_names()},
        "commands": commands(),
        "routes": routes(),
    }
    print(json.dumps(found, indent=0))
