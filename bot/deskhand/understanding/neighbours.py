"""Scores a message against each procedure, from the examples nearest to it.

Kernel ridge regression is solved afresh for each message, over its nearest examples only. That is as
accurate as one fit over them all, costs the same for any size of desk, and can leave out any procedure.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deskhand.understanding.embedding import Vectors, unit

Packed = NDArray[np.int8]
Places = NDArray[np.intp]

SHORTLIST = 16
NEIGHBOURS = 128
SHARPNESS = 3
RIDGE = 0.05
# The kernel of this many examples takes 9 MB.
MOST_IN_KEPT_KERNEL = 1500


@dataclass(frozen=True, slots=True)
class Match:
    """`ranked` holds procedures by position, best first.

    `closeness` is the similarity of the best one's nearest example. `lead` is how far its share of the
    score is ahead of the next one's. Both are at most 1.
    """

    ranked: list[int]
    closeness: float
    lead: float


def pack(vector: Vectors) -> Packed:
    """A byte a number, so that 25,000 examples take 29 MB."""
    packed: Packed = np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8)
    return packed


def unpack(packed: Packed) -> Vectors:
    return unit(packed.astype(np.float32))


class Examples:
    """`packed` has a row for each example, procedure by procedure, and `counts` says how many each one has."""

    def __init__(self, packed: Packed, counts: Sequence[int]) -> None:
        self.packed = packed
        self.procedures = np.arange(len(counts))
        self.owners = np.repeat(self.procedures, counts)
        groups = np.split(packed, np.cumsum(counts)[:-1])
        self._centres = unit(np.array([unpack(group).mean(axis=0) for group in groups]))
        self._lengths = np.concatenate([np.linalg.norm(group.astype(np.float32), axis=1) for group in groups])
        self._kernel = _kernel_of(packed) if len(packed) <= MOST_IN_KEPT_KERNEL else None
        self._inverse = np.linalg.inv(_kernel_of(packed)) if len(packed) <= NEIGHBOURS else None

    def match(self, vector: Vectors, allowed: Places, without: int | None = None) -> Match:
        """Rank the `allowed` procedures, as if the example in row `without` had not been written."""
        likeness = self._centres @ vector
        shortlist = allowed[(-likeness[allowed]).argsort()[:SHORTLIST]]
        rows, similarity = self._nearest(vector, shortlist, without)
        owners = self.owners[rows]
        weights = self._solve(rows, _nearness(similarity))
        scores = np.maximum(np.bincount(owners, weights, len(likeness))[shortlist], 0)

        order = (-scores).argsort(kind="stable")
        ranked, shares = shortlist[order].tolist(), [*scores[order].tolist(), 0]
        closeness = max([0, *similarity[owners == ranked[0]].tolist()])
        return Match(ranked, closeness, (shares[0] - shares[1]) / max(sum(shares), 1e-9))

    def _nearest(self, vector: Vectors, procedures: Places, without: int | None) -> tuple[Places, Vectors]:
        """Rows of examples and their similarity, in the order written unless some are left out for being far."""
        is_listed = np.zeros(len(self.procedures), np.bool)
        is_listed[procedures] = True
        [rows] = is_listed[self.owners].nonzero()
        if without is not None:
            rows = rows[rows != without]
        similarity = self.packed[rows].astype(np.float32) @ vector / self._lengths[rows]
        nearest = (-similarity).argsort()[:NEIGHBOURS] if len(rows) > NEIGHBOURS else slice(None)
        return rows[nearest], similarity[nearest]

    def _solve(self, rows: Places, nearness: Vectors) -> NDArray[np.floating]:
        """What does not depend on the message is worked out beforehand, where the desk is small enough."""
        if self._inverse is not None and len(rows) == len(self.packed):
            weights: Vectors = self._inverse @ nearness
            return weights
        kernel = _kernel_of(self.packed[rows]) if self._kernel is None else self._kernel[rows].take(rows, axis=1)
        return np.linalg.solve(kernel, nearness)


def _kernel_of(packed: Packed) -> Vectors:
    examples = unpack(packed)
    kernel = _nearness(examples @ examples.T)
    kernel.flat[:: len(kernel) + 1] += RIDGE
    return kernel


def _nearness(similarity: Vectors) -> Vectors:
    return np.exp(SHARPNESS * (similarity - 1), dtype=np.float32)
