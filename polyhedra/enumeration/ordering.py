"""The order of `polyhedra.cones.in_order`, for many rays at once."""

import numpy as np

from polyhedra.cones import separating_shift
from polyhedra.enumeration.arithmetic import Big, Doubles, Integers
from polyhedra.linear.matrices import Array

# A ratio of two doubles that are each within 3·2**-53 is itself within 2**-50. So ratios that are
# further apart than this, relatively, are in their true order; the others truly are within 2**-47.
_CLOSE = 2.0**-48
# Unequal ratios p/q and r/s differ by at least 1/|ps| of the first: below this, they are not close.
_SMALL = 2.0**46
_TINY = 2**10  # the keys of smaller entries have at most 31 bits


def lexicographic_order(rays: Integers) -> Array:
    """The permutation that sorts the columns, each scaled so that its first entry is ±1 or 0."""
    width, count = rays.leading.shape
    if isinstance(rays, Doubles) and np.abs(rays.leading).max(initial=0) < _TINY:
        return _order_of_small(rays.leading)
    order, groups = np.arange(count), np.zeros(count, np.int64)
    tied = np.arange(count)  # the places in `order` that are still open
    leads = rays[(rays.leading != 0).argmax(axis=0), tied]
    for coordinate in range(width):
        if not len(tied):
            break
        members = order[tied]
        keys = groups * count + _ranks(rays[coordinate].take(members), leads.take(members))
        within = keys.argsort()
        order[tied], keys = members[within], keys[within]
        parted = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=parted[1:-1])
        still = ~(parted[1:] & parted[:-1])
        tied, groups = tied[still], parted[:-1].cumsum()[still]
    return order


def _order_of_small(rays: Array) -> Array:
    """Each ratio is cut to as many binary places as tell it from the others, and several of these
    keys go into one word. Doubles hold the keys exactly, and round no quotient up to an integer."""
    leads = np.abs(rays[0])
    for coordinate in rays[1:]:
        if leads.all():
            break
        leads = np.where(leads == 0, np.abs(coordinate), leads)
    greatest = int(leads.max(initial=1))
    scale = 1 if greatest == 1 else greatest**2
    word, room = np.zeros(len(leads), np.int64), 63
    for coordinate in rays:
        keys = np.floor(coordinate * scale / leads).astype(np.int64)
        keys -= keys.min(initial=0)
        bits = int(keys.max(initial=0)).bit_length()
        if bits > room:  # ranks keep the order so far, in fewer bits
            order = word.argsort()
            word, room = _counted(order, np.diff(word[order]) != 0), 63 - len(word).bit_length()
        word, room = word << bits | keys, room - bits
    return word.argsort()


def _ranks(tops: Integers, bottoms: Integers) -> Array:
    """For each ratio top / |bottom|, the number of different ratios below it."""
    if not isinstance(tops, Big):
        ratios = tops.leading / np.abs(bottoms.leading)
        order = ratios.argsort()
        ratios = ratios[order]
        apart = ratios[1:] - ratios[:-1] > _CLOSE * np.abs(ratios[1:])
        if np.abs(tops.leading).max() * np.abs(bottoms.leading).max() < _SMALL or _are_equal(
            tops, bottoms, order, (~apart & (ratios[1:] != 0)).nonzero()[0]
        ):
            return _counted(order, apart)
    denominators = np.abs(bottoms.objects())
    shift = separating_shift(denominators.max())
    # A Python loop, so that Ctrl-C is heard.
    keys = [(top << shift) // bottom for top, bottom in zip(tops.objects(), denominators)]
    rank = {key: place for place, key in enumerate(sorted(set(keys)))}
    return np.array([rank[key] for key in keys])


def _are_equal(tops: Integers, bottoms: Integers, order: Array, places: Array) -> bool:
    """Whether the ratio at each of these places in the order is exactly the next."""
    p, q, r, s = (x.take(order[at]) for at in (places, places + 1) for x in (tops, bottoms))
    alike = [a == b for x, y in ((p, r), (q, s)) for a, b in zip(x.parts, y.parts)]
    rest = (~np.logical_and.reduce(alike)).nonzero()[0]
    a, b, c, d = (x.take(rest).objects() for x in (p, q, r, s))
    return bool((a * np.abs(d) == c * np.abs(b)).all())


def _counted(order: Array, apart: Array) -> Array:
    ranks = np.zeros(len(order), np.int64)
    ranks[order[1:]] = apart.cumsum()
    return ranks
