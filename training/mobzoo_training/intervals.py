"""95% intervals, with the deal as the unit of sampling."""

import math

import numpy as np

from mobzoo.core.records import Array

_Z = 1.959963984540054


def interval(games: Array, wins: Array, repeats: Array) -> tuple[float, float]:
    """The 95% interval of a win share, when `repeats[i]` deals gave `wins[i]` in `games[i]`.

    The games of one deal aren't independent. This is Wilson's interval for as many independent
    games as would give the variance seen between deals: no fewer than the deals, and no more
    than the games.
    """
    from scipy.special import stdtrit

    deals, total = int(repeats.sum()), float(games @ repeats)
    share = min(float(wins @ repeats) / total, 1.0)
    size = float(deals)
    if deals > 1 and 0 < share < 1:
        variance = float((wins - share * games) ** 2 @ repeats) * deals / (deals - 1) / total**2
        independent = min(share * (1 - share) / variance, total) if variance > 0 else total
        size = max(size, independent * (_Z / float(stdtrit(deals - 1, 0.975))) ** 2)
    pull = _Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (0.0 if share == 0 else centre - reach, 1.0 if share == 1 else centre + reach)


def mean_interval(cases: Array, sums: Array, repeats: Array) -> tuple[float, float] | None:
    """Student's 95% interval of a mean, when `repeats[i]` deals gave `sums[i]` over `cases[i]`."""
    from scipy.special import stdtrit

    deals, total = int(repeats.sum()), float(cases @ repeats)
    if deals < 2:
        return None
    mean = float(sums @ repeats) / total
    variance = float((sums - mean * cases) ** 2 @ repeats) * deals / (deals - 1) / total**2
    reach = float(stdtrit(deals - 1, 0.975)) * math.sqrt(variance)
    return mean - reach, mean + reach


def paired_interval(changes: Array) -> tuple[float, float]:
    """The 95% interval of the mean of some changes in a win share, each from -1 to 1.

    It counts one more gain and one more loss than were seen, as Bonett and Price do for paired
    proportions. So a few playouts that happen to agree don't pass for certainty.
    """
    count, mean = len(changes) + 2, float(changes.mean())
    centre = float(changes.sum()) / count
    reach = _Z * math.sqrt(((float(changes @ changes) + 2) / count - centre**2) / count)
    return max(min(centre - reach, mean), -1.0), min(max(centre + reach, mean), 1.0)


def ratio_interval(wholes: Array, parts: Array) -> tuple[float, float] | None:
    """Fieller's 95% interval of `parts.sum() / wholes.sum()`, where both are noisy, one a deal.

    None unless the whole is clearly above 0, as only then is a share of it bounded.
    """
    from scipy.special import stdtrit

    deals = len(wholes)
    if deals < 2:
        return None
    whole, part = float(wholes.mean()), float(parts.mean())
    noise = np.cov(wholes, parts) * float(stdtrit(deals - 1, 0.975)) ** 2 / deals
    a, b, c = whole**2 - noise[0, 0], whole * part - noise[0, 1], part**2 - noise[1, 1]
    if whole <= 0 or a <= 0:
        return None
    reach = math.sqrt(max(b * b - a * c, 0))
    return float((b - reach) / a), float((b + reach) / a)
