"""Where a generation's data comes from: founders, and the lessons drawn from the data."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest

from langevo_engine import Simulation
from tests.engine.following import lesson_between
from tests.engine.harness import FLAT, assert_mean, keys, posterior_of, run, scenario_of, twins
from tests.engine.tally import Tally
from tests.oracle.spaces import CLASSES, Space, all_classes, distinctions

DATA = [["00", "aa", 2], ["01", "ab", 1], ["11", "ab", 1]]
PAIRS = [(0, 0), (0, 0), (1, 1), (3, 1)]


def founders(space, name, chains):
    """Learners who cannot be wrong, and have no leanings, speak the founder's language."""
    settings = FLAT | keys(model="context", error=1e-12, initial_language=name, rounds=1)
    settings |= keys(features=space.features, word_order=space.word_order, lesson=space.size)
    simulation = Simulation(scenario_of(settings), 1)
    played = (simulation.chain(number + 1).step_round() for number in range(chains))
    return [[space.signals.index(u) for u in first.speaker_language.signals] for first in played]


@pytest.mark.parametrize(
    ("name", "word_order"),
    [*product(CLASSES, ["free"]), ("compositional", "fixed"), ("holistic", "fixed")],
)
def test_founders_are_uniform_in_their_class(name, word_order):
    space, tally = Space((2, 2), word_order), Tally()
    members = all_classes(space) == CLASSES.index(name)
    patterns = [distinctions(language) for language in product(range(4), repeat=4)]
    kinds = np.unique(patterns, axis=0, return_inverse=True)[1]
    for language in founders(space, name, 500):
        row = space.number([space.signals[u] for u in language])
        tally.add("founder", members, row)
        tally.add("its distinctions", np.bincount(kinds, members), kinds[row])
        tally.add("its first signal", [1] * 4, language[0])
    assert tally.misfits() == {}


def test_founders_favour_the_feature_that_has_more_languages():
    drawn = founders(Space((2, 3)), "one_feature_only", 400)
    assert_mean([len(set(language)) == 3 for language in drawn], 120 / 150)


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("features", [(3, 3), (2, 2, 2), (3, 4), (4, 4)])
def test_founders_of_large_spaces_are_in_their_class(features, name):
    space = Space(features)
    drawn = founders(space, name, 5)
    assert {space.class_of(language) for language in drawn} == {name}
    assert len(set(map(tuple, drawn))) > 1


def lessons(model, rounds, chains):
    """Each chain's pair of first lessons, read back from its agents' posteriors."""
    settings = FLAT | keys(model=model, lesson=rounds, rounds=2, initial_data=DATA)
    scenario, setup = twins(settings)
    simulation, flat = Simulation(scenario, 1), np.ones(256)
    for chain in range(1, chains + 1):
        agents = simulation.chain(chain).beliefs(1, after_round=0, languages=256)
        taken = (lesson_between(flat, posterior_of(agent, setup.space), setup) for agent in agents)
        yield tuple(tuple(sorted(lesson.elements())) for lesson in taken)


@pytest.mark.parametrize(
    ("model", "rounds", "draws"),
    [
        ("context", 2, list(permutations(PAIRS, 2))),
        ("context", 3, list(permutations(PAIRS, 3))),
        ("context", 6, [(*PAIRS, *extra) for extra in product(PAIRS, repeat=2)]),
        ("simlang", 2, list(product(PAIRS, repeat=2))),
    ],
    ids=["half the data", "most of it", "more than all of it", "with replacement"],
)
def test_agents_take_their_lessons_independently(model, rounds, draws):
    ways, tally = Counter(tuple(sorted(lesson)) for lesson in draws), Tally()
    possible, chances = list(ways), np.array(list(ways.values())) / len(draws)
    for first, second in lessons(model, rounds, 150):
        tally.add("lesson", chances, possible.index(first))
        tally.add("lesson", chances, possible.index(second))
        alike = chances[possible.index(first)]
        tally.add("the same for both", [1 - alike, alike], int(first == second))
    assert tally.misfits() == {}


@pytest.mark.parametrize(("rationality", "ceiling"), [(2, 0.8146), (1, 0.6936)])
def test_success_ceiling_of_the_thesis(rationality, ceiling):
    settings = keys(model="context", access="shared", rationality=rationality, chains=40)
    settings |= keys(initial_language="compositional", lesson=400, rounds=100_000, generations=1)
    results = run(settings)
    assert results["compositional"].min() == pytest.approx(1)
    assert_mean(results["success"].to_numpy(), ceiling, slack=5e-5)
