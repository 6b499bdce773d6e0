"""A game's help, as the page shows it: how to play, the key to its picture, and its cards."""

from typing import Any

from mobzoo.core.drawing.palette import PAPER
from mobzoo.core.drawing.picture import Picture
from mobzoo.core.guide import Symbol
from mobzoo_app.play.table import Table

_SYMBOL = (92, 72)
_IN_EVERY_GAME = (
    Symbol(
        lambda picture, box: picture.mark(picture.seat, box.cx, box.cy, 28),
        "A player's mark has a colour, a shape and the number of the seat. This one is yours.",
    ),
    Symbol(
        lambda picture, box: picture.outline(box.inset(12, 18)),
        "What you can play now has a yellow outline.",
    ),
)


def help_for(table: Table) -> dict[str, Any]:
    view, names, guide = table.view(), table.wording, table.setup.game.guide

    def drawn(symbol: Symbol) -> str:
        picture = Picture(view, names.seats, _SYMBOL[0])
        symbol.draw(picture, picture.strip(_SYMBOL[1]))
        return picture.svg(PAPER)

    return {
        "paragraphs": table.rules(),
        "how_to_play": list(guide.how_to_play(view) or [table.setup.game.summary]),
        "key": [{"svg": drawn(at), "text": at.meaning} for at in (*_IN_EVERY_GAME, *guide.key)],
        "cards": [
            {"sort": sort, "cards": [{"name": at, "text": does} for at, does in cards.items()]}
            for sort, cards in (guide.cards(view) or {}).items()
        ],
    }
