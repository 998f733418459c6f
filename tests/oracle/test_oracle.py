"""The oracle's short cuts against its own plainest forms."""

from collections import Counter

import numpy as np
import pytest

from tests.oracle import large, mixture
from tests.oracle.context import Game
from tests.oracle.learners import FactoredLearner, JointLearner, Learner
from tests.oracle.priors import grammar
from tests.oracle.setup import Setup
from tests.oracle.spaces import CLASSES, Space, all_languages

PAIRS = Counter({(0, 0): 2, (1, 1): 1, (3, 1): 1})
ROUNDS = [((0, 1), 1, 1, True), ((1, 3), 2, 3, False), ((0, 2), 0, 0, True), ((2, 3), 3, 2, False)]
KINDS = ["class_weights", "class_mass", "coding_length", "coding_length_simlang", "compressibility"]


def context_setup(**changes):
    priors = {"prior.masses": dict.fromkeys(CLASSES, 0.2), "prior.sigma": 0.7}
    return Setup({"model": "context"} | priors | changes)


def taught(learner, setup):
    learner.learn(PAIRS, setup["error"])
    game = Game(setup, all_languages(setup.space))
    for index, heard in enumerate(ROUNDS):
        learner.hear(game, index % len(learner.roles), *heard)
    return learner.metrics(setup)


def test_grammars_are_written_as_published():
    assert grammar(Space((2, 2)), [0, 1, 2, 3]) == "SAB.A0a.A1b.B2a.B3b"
    assert grammar(Space((2, 2)), [0, 0, 2, 2]) == "S02,03aa.S12,13ba"


def test_roles_factorise():
    setup = context_setup(**{"communication.roles": ["mixed", "one_feature", "mixed"]})
    assert taught(FactoredLearner(setup), setup) == pytest.approx(
        taught(JointLearner(setup), setup)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_the_sum_over_factors_is_the_sum_over_languages(kind):
    setup = context_setup(**{"prior.kind": kind})
    listed = taught(JointLearner(setup), setup)
    expected = {name: listed[name] for name in CLASSES}
    assert large.shares_after_rounds(setup, PAIRS, ROUNDS) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_the_sum_over_sets_of_signals_is_the_sum_over_languages(kind):
    setup = context_setup(**{"prior.kind": kind})
    learner = Learner(setup)
    learner.learn(PAIRS, setup["error"])
    found = large.shares_of(large.totals_after_pairs(setup, PAIRS))
    assert found == pytest.approx(learner.metrics(setup), abs=1e-12)


def test_the_gibbs_chain_finds_the_sum_over_seatings():
    setup = Setup({"model": "mixture", "learning.sweeps": 1, "learning.concentration": 1.0})
    seen = [mixture.observation(setup, m, [m], u) for m, u in PAIRS.elements()]
    restaurant, draws = mixture.Restaurant(setup, np.random.default_rng(1)), []
    restaurant.store(seen)
    for _ in range(400):
        restaurant.store([])
        draws.append(restaurant.predictive())
    batches = np.reshape(draws, (20, 20, -1)).mean(1)
    gaps = abs(batches.mean(0) - mixture.exact_predictive(setup, seen))
    assert (gaps <= 5 * batches.std(0, ddof=1) / np.sqrt(20)).all()
