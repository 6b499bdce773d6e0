"""The terms whose detail an offer as data gives by name."""

from typing import Any

from mobzoo.core.events import Reading, label
from mobzoo.games.bootleggers.cards import title
from mobzoo.games.bootleggers.layout import Deal, Pledge
from mobzoo.games.bootleggers.state import Size

_PLACED = (Deal.SHIP, Deal.NO_SHIPPING, Deal.INFLUENCE, Deal.NO_INFLUENCE, Deal.PUBLIC_DOCK)
DETAILS: dict[Any, Reading] = {
    **dict.fromkeys(_PLACED, lambda place, parts: parts.name_of(place)),
    Deal.TRUCK: label(Size),
    Deal.RENTAL: label(Size),
    **dict.fromkeys((Deal.THUG, Pledge.THREAT), lambda card, parts: title(card)),
}
