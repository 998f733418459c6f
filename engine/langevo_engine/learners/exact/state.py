"""What an exact learner holds.

Roles are independent given the language, so the posterior of (l, t_1 … t_R) is proportional to
the product over roles j of weights[j, t_j, l]. Role 0's weights carry the language's prior and
learning as well. Weights are plain numbers, not logs, so an update is one multiplication.
"""

from math import exp
from typing import Any, NamedTuple

import numpy as np

from langevo_engine.classes import CLASSES, HYBRID
from langevo_engine.kernels.jit import Floats, Ints, Records, inline, ints
from langevo_engine.kernels.lanes import WIDTH, aligned_zeros
from langevo_engine.kernels.references import constant
from langevo_engine.learners.catalogue import catalogue_of
from langevo_engine.learners.interface import Shape
from langevo_engine.learners.rows import RowMaker, Rows, new_rows
from langevo_engine.scenario.base import Scenario

# Weights start high, to have the whole range of a double to fall through. See rescaling.py.
LOG_TOP = 340.0
TOP = exp(LOG_TOP)

STATUS = np.dtype(
    [
        ("drift", np.float64),  # the most that any log weight has fallen since rescaling
        ("has_remainders", np.int64),
        ("total", np.float64),
        ("favourite", np.int64),  # the heaviest language sampled this generation
    ]
)


class ExactMinds(NamedTuple):
    weights: Floats  # [agent, role × segment × type × lane]
    remainders: Floats  # logs, laid out alike: what rescaling could not fit into a weight
    lane_totals: Floats  # [agent, lane]: the languages' weights, summed over segments
    status: Records


class Lore(NamedTuple):
    """What agents know before they see anything."""

    log_prior: Floats  # largest 0
    prior: Floats  # largest TOP
    prior_spread: float
    structured: Ints  # the languages that are not hybrids, class by class
    class_starts: Ints
    strengths: Floats  # [regime]: how far one pair raises a language that agrees with it, in logs


class ExactLearner(NamedTuple):
    size: int
    roles: int
    types: int
    segments: int
    minds: ExactMinds
    lore: Lore
    rows: Rows
    maker: RowMaker
    evidence: Any
    per_language: Floats  # scratch
    per_pair: Floats  # scratch, [meaning × signal]


@inline
def place(learner: ExactLearner, role: int, language: int) -> int:
    """Where a language's weight for a role's first type is. Later types follow, WIDTH apart."""
    segment = role * learner.segments + (language >> 4)
    return segment * learner.types * WIDTH + (language & (WIDTH - 1))


class ExactInference:
    def __init__(self, scenario: Scenario, shape: Shape, strengths: Floats) -> None:
        self._size, self._shape = scenario.space.size, shape
        self._languages, classes, log_prior = catalogue_of(scenario)
        log_prior = log_prior - log_prior.max()
        prior = aligned_zeros(len(classes))
        prior[:] = np.exp(log_prior + LOG_TOP)
        members = [np.flatnonzero((classes == c) & (c != HYBRID)) for c in range(len(CLASSES))]
        starts = ints([0, *np.cumsum([len(each) for each in members])])
        spread = float(-log_prior[np.isfinite(log_prior)].min())
        self._lore = Lore(log_prior, prior, spread, np.concatenate(members), starts, strengths)

    def new_minds(self, agents: int, ageless: bool = False) -> ExactMinds:
        length = self._shape.roles * self._shape.types * len(self._languages)
        return ExactMinds(
            aligned_zeros(agents, length),
            np.zeros((agents, length)),
            aligned_zeros(agents, WIDTH),
            np.zeros(agents, STATUS),
        )

    def new_learner(self, evidence: Any, minds: ExactMinds) -> ExactLearner:
        shape, count = self._shape, len(self._languages)
        return ExactLearner(
            constant(self._size, shape.unrolled),
            shape.roles,
            constant(shape.types, shape.unrolled),
            constant(count // WIDTH, shape.unrolled),
            minds,
            self._lore,
            *new_rows(self._languages, shape, len(self._lore.strengths)),
            evidence,
            aligned_zeros(count),
            aligned_zeros(self._size**2),
        )

    def posterior(self, learner: ExactLearner, agent: int) -> tuple[Ints, Floats]:
        weights = learner.minds.weights[agent].reshape(learner.roles, -1, self._shape.types, WIDTH)
        by_language = (weights.sum(2) / TOP).prod(0).ravel()
        return self._languages, by_language / by_language.sum()
