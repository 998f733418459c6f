"""One agent, taught by hand, against the oracle: long histories and extreme parameters."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from langevo_engine import Agent, infer
from tests.engine.harness import (
    FLAT,
    OWN_TYPES,
    PRIORS,
    assert_believes,
    cases,
    entry,
    keys,
    twins,
)
from tests.engine.pupils import Pupils
from tests.oracle.learners import new_learner

COMPOSITIONAL, HOLISTIC = ("aa", "ab", "ba", "bb"), ("bb", "aa", "ab", "ba")
MEANINGS = ("00", "01", "10", "11")
each_model = pytest.mark.parametrize("model", ["context", "simlang"])


def pairs_of(language, count):
    return [(meaning, signal, count) for meaning, signal in zip(MEANINGS, language, strict=True)]


@each_model
@pytest.mark.parametrize("features", [[2, 2], [3]])
@cases(**{name: prior for name, prior in PRIORS.items() if name != "class_mass"})
def test_infer_gives_the_posterior_of_a_table(settings, model, features):
    scenario, setup = twins(settings | keys(model=model, features=features))
    space, counts = setup.space, Counter({(0, 1): 2, (0, 2): 1, (2, 2): 3})
    learner = new_learner(setup)
    learner.learn(counts, setup["error"])
    table = [(space.meanings[m], space.signals[u], n) for (m, u), n in counts.items()]
    assert_believes(infer(scenario, table, languages=30), learner, setup)


@each_model
@pytest.mark.parametrize("error", [1e-9, 0.06, 0.75, 0.9])
def test_100_000_pairs_that_nearly_balance(model, error):
    pupils = Pupils(keys(model=model, error=error))
    pupils.learn(pairs_of(COMPOSITIONAL, 12_500) + pairs_of(HOLISTIC, 12_500))
    pupils.check()
    pupils.learn([("00", "aa", 1)])
    pupils.check()


@each_model
@pytest.mark.parametrize("error", [1e-9, 0.06])
def test_a_long_settled_agent_is_overturned_by_data(model, error):
    pupils = Pupils(keys(model=model, error=error))
    for _ in range(100):
        pupils.learn(pairs_of(COMPOSITIONAL, 10))
    assert pupils.check().likeliest[0][0].signals == COMPOSITIONAL
    pupils.learn(pairs_of(HOLISTIC, 1000))
    assert 0.001 < pupils.check().likeliest[0][1] < 0.999
    pupils.learn(pairs_of(HOLISTIC, 1000))
    assert pupils.check().likeliest[0][0].signals == HOLISTIC


@cases(
    context=keys(model="context"),
    shared=keys(model="context", access="shared"),
    simlang=keys(model="simlang"),
    simlang_with_tiny_error=keys(model="simlang", error=1e-9),
)
def test_100_000_rounds_settle_an_agent_and_then_overturn_it(settings):
    pupils = Pupils(settings)
    for language, times in ((COMPOSITIONAL, 5_000), (HOLISTIC, 5_000), (HOLISTIC, 15_000)):
        for meaning, signal in zip(MEANINGS, language, strict=True):
            pupils.hear(signal, meaning, [meaning[0] + "0", meaning[0] + "1"], times=times)
        # The oracle's own rounding: its log weights reach 1e7.
        beliefs = pupils.check(tolerance=1e-7)
    assert beliefs.likeliest[0][0].signals == HOLISTIC


def test_100_000_rounds_with_a_keen_speaker_and_tiny_error():
    pupils = Pupils(keys(model="context", rationality=50, error=1e-9))
    pupils.learn(pairs_of(COMPOSITIONAL, 100))
    for meaning, signal in zip(MEANINGS, HOLISTIC, strict=True):
        pupils.hear(signal, meaning, ["0" + meaning[1], "1" + meaning[1]], False, times=25_000)
        pupils.check(tolerance=1e-7)


@pytest.mark.parametrize("roles", [1, 2, 64])
def test_a_type_that_was_long_ruled_out_comes_back(roles):
    pupils = Pupils(keys(model="context", access="shared", roles=["mixed"] * roles))
    pupils.learn(pairs_of(("aa", "ab", "aa", "ab"), 20_000))
    pupils.hear("aa", "00", ["00", "01"], role=roles, times=10_000)
    assert pupils.check().metrics[f"belief_{roles}_mixed"] < 1e-100
    for _ in range(12):
        pupils.hear("aa", "01", ["00", "01"], success=False, role=roles, times=1_000)
        beliefs = pupils.check()
    assert beliefs.metrics[f"belief_{roles}_mixed"] > 0.999


@pytest.mark.parametrize(("prior", "recovers"), [(1e-300, True), (0.0, False)])
def test_evidence_overcomes_any_type_prior_but_0(prior, recovers):
    type_prior = {"one_feature": 1.0, "mixed": prior}
    pupils = Pupils(keys(model="context", access="shared", type_prior=type_prior))
    pupils.learn(pairs_of(("aa", "ab", "aa", "ab"), 5_000))
    for _ in range(30):
        pupils.hear("aa", "01", ["00", "01"], success=False, times=100)
        beliefs = pupils.check()
    assert beliefs.metrics["belief_1_mixed"] == pytest.approx(float(recovers))


@each_model
@pytest.mark.parametrize(("weight", "recovers"), [(1e-300, True), (0.0, False)])
def test_evidence_overcomes_any_class_weight_but_0(model, weight, recovers):
    weights = dict.fromkeys(FLAT["prior.weights"], 1e300) | {"holistic": weight}
    pupils = Pupils(FLAT | keys(model=model) | {"prior.weights": weights})
    for _ in range(40):
        pupils.learn(pairs_of(HOLISTIC, 10))
        beliefs = pupils.check()
    assert beliefs.shares["holistic"] == pytest.approx(float(recovers))


def test_a_failure_rules_out_a_type_whose_contexts_cannot_fail():
    pupils = Pupils(keys(model="context") | OWN_TYPES)
    pupils.hear("ab", "01", ["00", "01"], success=False, role=2)
    metrics = pupils.check().metrics
    assert metrics["belief_2_lonely"] < 1e-100 and metrics["belief_1_lonely"] > 0.1


@pytest.mark.parametrize("inference", ["exact", "sampled"])
def test_a_round_that_no_believed_type_allows_leaves_beliefs_sound(inference):
    settings = keys(model="context", inference=inference, type_prior={"subsets_1": 1, "mixed": 0})
    agent = Agent(twins(settings)[0])
    agent.hear("aa", "00", ["00", "01"], success=False)
    beliefs = agent.beliefs()
    assert np.isfinite(list(beliefs.metrics.values())).all()
    assert sum(beliefs.shares.values()) == pytest.approx(1)


@each_model
def test_observations_keep_the_parameters_that_they_were_made_under(model):
    schedule = [entry(2, error=0.4), entry(3, 9, error=1e-9)]
    pupils = Pupils(keys(model=model, turnover=False, schedule=schedule))
    # Enough, each way, to drive hypotheses below what floating point can hold and back.
    for generation, language in enumerate(
        [COMPOSITIONAL, HOLISTIC, HOLISTIC, COMPOSITIONAL] * 2, 1
    ):
        pupils.move_to(generation)
        pupils.learn(pairs_of(language, 300))
        pupils.hear(language[0], "00", ["00", "10"], times=300)
        pupils.check()
    pupils.move_to(2)
    for _ in range(60):
        pupils.learn(pairs_of(HOLISTIC, 30))
        pupils.check()


@pytest.mark.parametrize("seed", range(6))
def test_waiting_rounds_survive_changes_lessons_and_rescaling(seed):
    """Beliefs are seldom read here, because reading them applies the rounds that wait."""
    random, roles = Random(seed), 1 + seed % 3 * 2
    schedule = [entry(2, error=1e-9, rationality=50), entry(3, error=0.01, rationality=6)]
    pupils = Pupils(
        keys(model="context", turnover=False, roles=["mixed"] * roles, schedule=schedule)
    )
    for step in range(1, 61):
        if random.random() < 0.3:
            pupils.move_to(random.randint(1, 3))
        meaning, signal = random.choice(MEANINGS), random.choice(HOLISTIC)
        context = random.choice(
            [["0" + meaning[1], "1" + meaning[1]], [meaning[0] + "0", meaning[0] + "1"]]
        )
        times = random.choice([1, 2, 3, 7, 40])
        if random.random() < 0.2:
            pupils.learn([(meaning, signal, times)])
        else:
            pupils.hear(
                signal, meaning, context, random.random() < 0.7, random.randint(1, roles), times
            )
        if step % 20 == 0:
            pupils.check()
