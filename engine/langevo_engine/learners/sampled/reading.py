"""Drawing from a sampled learner, and estimating its shares."""

from math import ceil, exp

from langevo_engine.classes import CLASSES
from langevo_engine.kernels.jit import Floats, Ints, implements, kernel
from langevo_engine.kernels.languages import Grid, classify
from langevo_engine.kernels.logspace import fill, log_sum
from langevo_engine.kernels.streams import Stream, weighted
from langevo_engine.learners.interface import (
    BELIEF_ALL_CORRECT,
    BELIEF_CORRECT,
    ROLE_BELIEFS,
    report,
    sample,
)
from langevo_engine.learners.sampled.pool import (
    leave_low_peak,
    prune,
    search_thoroughly,
    start_afresh,
    step,
)
from langevo_engine.learners.sampled.scoring import mind_of, pool_weight
from langevo_engine.learners.sampled.state import RIVAL, WALKER, Mind, SampledLearner

_CLASSES = len(CLASSES)
# At effort 1.
_STEPS_PER_SAMPLE = 4
_STEPS_WHEN_DIFFUSE = 4  # for each meaning
_BURN_IN = 40  # steps for each meaning
_BATCH = 100  # steps
_FEWEST_BATCHES = 1  # for each walker and meaning
_MOST_BATCHES = 10  # for each walker and pair: larger spaces mix more slowly
_STANDARD_ERROR = 0.003  # of a class share
_LOOSER_BELIEFS = 2.0
_WIDEST_GAP = 0.015


@implements(sample, SampledLearner)
def _sample(learner: SampledLearner, agent: int, role: int, stream: Stream) -> tuple[int, int]:
    world, mind = learner.world, mind_of(learner.minds, agent)
    steps = _STEPS_WHEN_DIFFUSE * len(mind.learned) if mind.status[0].diffuse else _STEPS_PER_SAMPLE
    for _ in range(ceil(world.effort * steps)):
        step(world, mind, WALKER, stream)
    context_type = 0
    if role >= 0:
        fits = mind.fits[WALKER, role]
        marginal = log_sum(fits)
        for t in range(len(fits)):
            world.by_type[t] = exp(fits[t] - marginal)
        context_type = weighted(stream, world.by_type)
    return mind.hypotheses[WALKER].language, context_type


@kernel
def _tally(grid: Grid, mind: Mind, place: int, truth: Ints, weight: float, tally: Floats) -> None:
    """Add one language's class and beliefs to a row of metrics."""
    tally[classify(grid, mind.hypotheses[place].language)] += weight
    all_correct, types = weight, mind.fits.shape[2]
    for role in range(len(truth)):
        fits = mind.fits[place, role]
        marginal = log_sum(fits)
        for t in range(types):
            tally[ROLE_BELIEFS + role * types + t] += weight * exp(fits[t] - marginal)
        correct = exp(fits[truth[role]] - marginal)
        tally[BELIEF_CORRECT] += weight * correct / len(truth)
        all_correct *= correct
    tally[BELIEF_ALL_CORRECT] += all_correct


@kernel
def _gap(tallies: Floats, batches: int) -> float:
    """The total variation between the two walkers' class shares."""
    gap = 0.0
    for metric in range(_CLASSES):
        gap += abs(tallies[0, metric] - tallies[1, metric]) / batches
    return gap


@implements(report, SampledLearner)
def _report(
    learner: SampledLearner, agent: int, true_types: Ints, metrics: Floats, stream: Stream
) -> None:
    """Two walkers, one of them from a fresh start, run until they agree and are precise.

    A step in the pool counts as the pool's exact average, which removes most of the noise.
    The last metric is the gap between them.
    """
    world, mind, tallies = learner.world, mind_of(learner.minds, agent), learner.tallies
    grid, effort = world.grid, world.effort
    start_afresh(world, mind, RIVAL, ceil(effort * _BURN_IN * grid.size), stream)
    search_thoroughly(world, mind, stream)
    prune(mind)
    leave_low_peak(mind, WALKER, stream)
    leave_low_peak(mind, RIVAL, stream)
    for row in range(len(tallies)):
        fill(tallies[row], 0.0)
    in_pool, batch, squares, whole = tallies[2], tallies[3], tallies[4], pool_weight(mind)
    for place in range(mind.status[0].pooled):
        _tally(grid, mind, place, true_types, mind.pool_odds[place] / whole, in_pool)

    batches = pooled_steps = 0
    while batches < 2 * ceil(effort * _MOST_BATCHES * grid.size**2):
        walker, inside = batches & 1, 0
        fill(batch, 0.0)
        for _ in range(_BATCH):
            if step(world, mind, WALKER + walker, stream):
                inside += 1
            else:
                _tally(grid, mind, WALKER + walker, true_types, 1 / _BATCH, batch)
        batches, pooled_steps, variance = batches + 1, pooled_steps + inside, 0.0
        for metric in range(len(batch)):
            value = batch[metric] + in_pool[metric] * inside / _BATCH
            tallies[walker, metric] += value
            squares[metric] += value * value
            mean = (tallies[0, metric] + tallies[1, metric]) / batches
            looseness = 1.0 if metric < _CLASSES else _LOOSER_BELIEFS**2
            variance = max(variance, (squares[metric] / batches - mean * mean) / looseness)
        fewest = effort * _FEWEST_BATCHES * grid.size * (2 if mind.status[0].diffuse else 1)
        precise = variance * effort < batches * _STANDARD_ERROR**2
        agreed = _gap(tallies, batches) < _WIDEST_GAP
        if walker and batches >= 2 * fewest and precise and agreed:
            break

    mind.status[0].coverage = pooled_steps / (batches * _BATCH)
    for metric in range(len(metrics) - 1):
        metrics[metric] = (tallies[0, metric] + tallies[1, metric]) / batches
    metrics[-1] = _gap(tallies, batches)
