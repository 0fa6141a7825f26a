import numpy as np
import pytest

from deskhand.understanding import neighbours
from deskhand.understanding.embedding import unit
from deskhand.understanding.neighbours import Examples, pack


def scattered(procedures, each):
    """Packed examples around a centre for each procedure, and a message near the first centre."""
    chance = np.random.default_rng(0)
    centres = chance.normal(size=(procedures, 1, 64))
    vectors = unit((centres + chance.normal(size=(procedures, each + 1, 64))).astype(np.float32))
    return np.array([pack(vector) for own in vectors for vector in own[:each]]), vectors[0, each]


def assert_alike(one, other):
    assert one.ranked == other.ranked
    assert (one.closeness, one.lead) == pytest.approx((other.closeness, other.lead), abs=1e-4)


def test_a_desk_too_large_to_keep_its_kernel_is_scored_the_same(monkeypatch):
    packed, message = scattered(20, 10)
    kept = Examples(packed, [10] * 20)
    monkeypatch.setattr(neighbours, "MOST_IN_KEPT_KERNEL", 0)
    assert_alike(kept.match(message, kept.procedures), Examples(packed, [10] * 20).match(message, kept.procedures))


def test_leaving_out_a_procedure_or_an_example_scores_as_if_it_had_not_been_written():
    packed, message = scattered(4, 5)
    whole, fewer = Examples(packed, [5] * 4), Examples(packed[:15], [5] * 3)
    assert_alike(whole.match(message, fewer.procedures), fewer.match(message, fewer.procedures))
    assert_alike(
        whole.match(message, whole.procedures, without=0),
        Examples(packed[1:], [4, 5, 5, 5]).match(message, whole.procedures),
    )
