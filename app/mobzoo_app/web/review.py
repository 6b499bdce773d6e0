"""A finished game in the browser: its positions, and what its bargains were worth."""

from dataclasses import asdict

from mobzoo import Replay
from mobzoo.core.errors import whole_number
from mobzoo_app.play.table import Table
from mobzoo_app.web.scene import Data, scene
from mobzoo_training.deals.worth import offer_worth

PLAYOUTS = 400


def position(table: Table, move: int, seen: int, width: int | None, seat: int | None) -> Data:
    then = table.rewound(move)
    seat = table.seat if seat is None else whole_number("seat", seat, 0, table.setup.players - 1)
    before = table.rewound(move - 1).view(seat).history_length if move else 0
    return scene(then, seen, width, watcher=seat) | {"length": table.moves, "news_start": before}


def bargains(table: Table) -> list[Data]:
    """The offers that were accepted, those in private too."""
    table.require_end()
    terms, replay, found = table.setup.game.terms, table.replay(), []
    for move, (action, env) in enumerate(zip(replay.actions, replay.walk(), strict=False)):
        if terms is not None and action == terms.accept:
            offer = env.view().to_dict()["talk"]["offer"]
            sides = {
                side: [table.wording.within(term["text"]) for term in offer[side]]
                for side in ("gives", "asks")
            }
            found.append(
                {"at": move, "author": offer["author"], "partner": offer["partner"]} | sides
            )
    return found


def worth(replay: Replay, move: int) -> Data:
    found = offer_worth(replay.env(move), playouts=PLAYOUTS)
    return {"seats": [asdict(seat) for seat in found.seats], "basis": found.basis.text()}
