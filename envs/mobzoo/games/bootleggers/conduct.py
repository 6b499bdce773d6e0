"""How Bootleggers' deals are measured."""

from dataclasses import replace

from mobzoo.core.negotiation.conduct import Conduct
from mobzoo.core.negotiation.state import DETAILS
from mobzoo.games.bootleggers.events import Event
from mobzoo.games.bootleggers.layout import Deal, Pledge
from mobzoo.games.bootleggers.options import BootleggersComponents
from mobzoo.games.bootleggers.state import Size


def worth(kind: int, choice: int, parts: BootleggersComponents) -> int:
    """Printed prices only, so a thug card and a promise of anything but money count as nothing."""
    if kind in (Deal.MONEY, Deal.PAYMENT):
        return choice + 1
    if kind == Pledge.REPAYMENT:
        return choice % DETAILS + 1
    if kind == Deal.CRATES:
        return (choice + 1) * parts.chiefs_speakeasy.price
    if kind in (Deal.TRUCK, Deal.RENTAL):
        model = getattr(parts.trucks, Size(choice).label)
        return model.price if kind == Deal.TRUCK else model.graft
    return 0


CONDUCT = Conduct(
    worth=worth,
    unit="$G",
    attacks={
        Event.AT_MARKER: "owner",
        Event.AT_SEAT: "target",
        Event.AT_STILL: "owner",
        Event.AT_TRUCK: "operator",
    },
)
CONDUCT_V1 = replace(CONDUCT, debts=(Deal.PAYMENT, Pledge.REPAYMENT))
