"""Checking many random draws, each against its own distribution."""

from collections import defaultdict

import numpy as np

STANDARD_ERRORS = 4.5  # a test has hundreds of cells


class Tally:
    """Sums observed minus expected counts, by kind of draw, situation and outcome.

    It also sums how much more surprising the draws were than their distributions predict, which
    notices a speaker who is too sharp or too vague even when each situation is rare.
    """

    def __init__(self):
        self.excess, self.variance = defaultdict(float), defaultdict(float)

    def add(self, kind, chances, drawn, situation=()):
        chances = np.asarray(chances, float)
        chances = chances / chances.sum()
        assert chances[drawn] > 1e-12, f"an impossible {kind}: {drawn} from {chances}"
        excess = (np.arange(len(chances)) == drawn) - chances
        self._count((kind, situation, len(chances)), excess, chances * (1 - chances))
        # Cut off and scaled to span at most 1, so that one rare draw cannot dominate the sum.
        surprise = -np.log(np.maximum(chances, 1e-3 * chances.max()))
        surprise /= max(np.ptp(surprise[chances > 0]), 0.1)
        surprise -= chances @ surprise
        self._count((kind, "surprise"), surprise[drawn], chances @ surprise**2)

    def _count(self, cell, excess, variance):
        self.excess[cell] += excess
        self.variance[cell] += variance

    def misfits(self):
        """The cells outside Bernstein's bound, which unlike a z-score holds for small counts."""
        assert self.excess, "nothing was drawn"
        skew = STANDARD_ERRORS**2 / 6
        return {
            cell: excess
            for cell, excess in self.excess.items()
            if np.any(
                abs(excess) > skew + np.sqrt(skew**2 + STANDARD_ERRORS**2 * self.variance[cell])
            )
        }
