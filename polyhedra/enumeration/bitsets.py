"""The test of `adjacency`, on arrays of machine words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_BLOCK = 1 << 16


def neighbours_in_bulk(
    tight: Sequence[int], firsts: Sequence[int], seconds: Sequence[int], dimension: int
) -> Iterator[tuple[int, list[int]]]:
    """Yield rays of `firsts`, each with the rays of `seconds` that are adjacent to it."""
    words = _words(tight)
    wanted = np.zeros(len(tight), bool)
    wanted[seconds] = True
    step = max(1, _BLOCK // len(tight))
    for start in range(0, len(firsts), step):
        block = firsts[start : start + step]
        counts = _shared_counts(words[:, block], words)
        for first, count, enough in zip(block, counts, counts >= max(dimension - 2, 0)):
            enough[first] = False
            near = enough.nonzero()[0]
            if count[first] >= dimension and wanted[near].any():
                near = near[count[near].argsort(kind="stable")[::-1]]
                shared = words.take(near, axis=1) & words[:, first, None]
                yield first, near[_maximal(shared, wanted[near].nonzero()[0])].tolist()
            else:
                yield first, near[wanted[near]].tolist()


def _words(sets: Sequence[int]) -> Array:
    """One column a set."""
    size = 8 * (max(sets).bit_length() // 64 + 1)
    packed = np.frombuffer(b"".join([bits.to_bytes(size) for bits in sets]), np.uint64)
    return np.ascontiguousarray(packed.reshape(len(sets), -1).T)


def _shared_counts(firsts: Array, seconds: Array) -> Array:
    counts = np.zeros((firsts.shape[1], seconds.shape[1]), np.min_scalar_type(64 * len(firsts)))
    for first, second in zip(firsts, seconds):
        counts += np.bitwise_count(first[:, None] & second)
    return counts


def _maximal(sets: Array, asked: Array) -> Array:
    """Those of the asked sets that lie in no other. The largest come first, and rule out most."""
    start, step = 0, 64
    while len(asked) and start <= asked[-1]:
        step = min(2 * step, _BLOCK // len(asked) + 1)
        outside = ~sets[:, None, start : start + step]
        inside = np.bitwise_or.reduce(sets[:, asked, None] & outside) == 0
        itself = (start <= asked) & (asked < start + step)
        asked = asked[inside.sum(axis=1) == itself]
        start += step
    return asked
