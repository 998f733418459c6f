"""Meanings, signals, languages and their classes."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations, product
from string import ascii_lowercase

import numpy as np

CLASSES = ("degenerate", "one_feature_only", "compositional", "hybrid", "holistic")


def distinctions(labels):
    """Which items are alike, whatever they are called: (5, 2, 5) and "aba" are both (0, 1, 0)."""
    return tuple(map(labels.index, labels))


@dataclass(frozen=True)
class Space:
    features: tuple
    word_order: str = "free"

    @cached_property
    def points(self):
        """The feature values of each meaning, and equally the letters of each signal."""
        return list(product(*map(range, self.features)))

    @property
    def size(self):
        return len(self.points)

    @cached_property
    def meanings(self):
        return ["".join(map(str, point)) for point in self.points]

    @cached_property
    def signals(self):
        return ["".join(ascii_lowercase[letter] for letter in point) for point in self.points]

    @cached_property
    def feature_distinctions(self):
        return [distinctions(values) for values in zip(*self.points, strict=True)]

    def is_compositional(self, language, word_order):
        spelt = [self.points[signal] for signal in language]
        positions = [distinctions(letters) for letters in zip(*spelt, strict=True)]
        if word_order == "fixed":
            return positions == self.feature_distinctions
        return sorted(positions) == sorted(self.feature_distinctions)

    def class_of(self, language):
        """The first class whose rule fits."""
        if len(set(language)) == 1:
            return "degenerate"
        if distinctions(language) in self.feature_distinctions:
            return "one_feature_only"
        if len(set(language)) < self.size:
            return "hybrid"
        return "compositional" if self.is_compositional(language, self.word_order) else "holistic"

    def number(self, signals):
        """A language's row in `all_languages`, from the names of its signals."""
        row = 0
        for signal in signals:
            row = row * self.size + self.signals.index(signal)
        return row


@cache
def all_languages(space):
    return np.array(list(product(range(space.size), repeat=space.size)))


@cache
def all_classes(space):
    return np.array([CLASSES.index(space.class_of(row)) for row in all_languages(space).tolist()])


def class_shares(space, probabilities):
    totals = np.bincount(all_classes(space), probabilities, len(CLASSES))
    return dict(zip(CLASSES, totals.tolist(), strict=True))


@cache
def structured_languages(space):
    """The members of the three small classes, built directly, for spaces too large to list."""
    signals = range(space.size)
    compositional = []
    for order in permutations(range(len(space.features))):
        if tuple(space.features[f] for f in order) == space.features:
            for letters in product(*(permutations(range(values)) for values in space.features)):
                spelt = [tuple(letters[p][m[f]] for p, f in enumerate(order)) for m in space.points]
                compositional.append([space.points.index(signal) for signal in spelt])
    return {
        "degenerate": [[signal] * space.size for signal in signals],
        "one_feature_only": [
            [words[meaning[feature]] for meaning in space.points]
            for feature, values in enumerate(space.features)
            for words in permutations(signals, values)
        ],
        "compositional": [row for row in compositional if space.class_of(row) == "compositional"],
    }
