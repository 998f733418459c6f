"""Adding evidence to a sampled learner."""

from math import ceil, log

from langevo_engine.kernels.jit import Bytes, Floats, implements, kernel
from langevo_engine.kernels.languages import signal_for, with_signal
from langevo_engine.kernels.logspace import fill, log_sum
from langevo_engine.kernels.streams import Stream
from langevo_engine.learners.interface import learn, log_likelihood, observe, reset
from langevo_engine.learners.sampled.pool import (
    prune,
    redraw_if_pooled,
    refresh_odds,
    search_lightly,
    search_thoroughly,
    step,
)
from langevo_engine.learners.sampled.proposals import aim
from langevo_engine.learners.sampled.scoring import copy, draw_from_pool, mind_of, rescore
from langevo_engine.learners.sampled.state import POOL, WALKER, Mind, SampledLearner, World

_SURPRISE = 9.0  # a round this unlikely, in logs, may favour languages that were pruned
_BURN_IN = 5  # steps for each meaning, at effort 1
_OPEN_LANGUAGES = log(POOL / 4)


@implements(reset, SampledLearner)
def _reset(learner: SampledLearner, agent: int, log_type_prior: Floats) -> None:
    mind = mind_of(learner.minds, agent)
    mind.status[0].pooled = mind.status[0].remembered = mind.status[0].diffuse = 0
    for t in range(len(log_type_prior)):
        mind.log_type_prior[t] = log_type_prior[t]
    for meaning in range(len(mind.learned)):
        fill(mind.learned[meaning], 0.0)
        fill(mind.hints[meaning], 0.0)


@implements(learn, SampledLearner)
def _learn(learner: SampledLearner, agent: int, pairs: Bytes, regime: int, stream: Stream) -> None:
    world, mind = learner.world, mind_of(learner.minds, agent)
    size = len(mind.learned)
    for pair in pairs:
        mind.learned[pair // size, pair % size] += world.strengths[regime]
    for place in range(mind.status[0].pooled):
        rescore(mind, place)
    refresh_odds(mind)
    _settle(world, mind, stream)


@kernel
def _judge_spread(mind: Mind, openness: float) -> None:
    mind.status[0].diffuse = openness > _OPEN_LANGUAGES or mind.status[0].pooled == POOL


@kernel
def _settle(world: World, mind: Mind, stream: Stream) -> None:
    """Find a posterior that may have moved far, and burn the walker in from its peaks."""
    openness = aim(world, mind)
    search_thoroughly(world, mind, stream)
    prune(mind)
    _judge_spread(mind, openness)
    copy(mind, draw_from_pool(mind, stream), WALKER)
    steps = _BURN_IN * world.grid.size * (8 if mind.status[0].diffuse else 1)
    for _ in range(ceil(world.effort * steps)):
        step(world, mind, WALKER, stream)


@implements(observe, SampledLearner)
def _observe(
    learner: SampledLearner, agent: int, role: int, observation: int, regime: int, stream: Stream
) -> None:
    world, mind = learner.world, mind_of(learner.minds, agent)
    _remember(mind, role, observation, regime)
    _add_hints(world, mind, role, observation, regime)
    before = mind.hypotheses[mind.status[0].best].score
    for index in range(mind.status[0].pooled + 1):
        place = index if index < mind.status[0].pooled else WALKER
        language = mind.hypotheses[place].language
        log_likelihood(world.evidence, observation, regime, language, world.by_type)
        for t in range(len(world.by_type)):
            mind.fits[place, role, t] += world.by_type[t]
        rescore(mind, place)
    refresh_odds(mind)
    if mind.hypotheses[mind.status[0].best].score < before - _SURPRISE:
        _settle(world, mind, stream)
        return
    openness = aim(world, mind)
    search_lightly(world, mind, stream)
    _judge_spread(mind, openness)
    # Before pruning, or the walker could be stranded on a language that has just collapsed.
    redraw_if_pooled(mind, WALKER, stream)
    prune(mind)


@kernel
def _remember(mind: Mind, role: int, observation: int, regime: int) -> None:
    for index in range(mind.status[0].remembered):
        heard = mind.history[index]
        if heard.observation == observation and heard.role == role and heard.regime == regime:
            heard.count += 1
            return
    heard = mind.history[mind.status[0].remembered]
    heard.role, heard.observation, heard.regime, heard.count = role, observation, regime, 1
    mind.status[0].remembered += 1


@kernel
def _add_hints(world: World, mind: Mind, role: int, observation: int, regime: int) -> None:
    """How much the round favours each meaning's having its signal, near the best language."""
    size, best, by_type = len(mind.learned), mind.status[0].best, world.by_type
    language, signal = mind.hypotheses[best].language, observation % size
    limit = max(abs(world.strengths[regime]), 3.0)
    for meaning in range(size):
        now = signal_for(language, meaning)
        without = now if now != signal else (signal + 1 + meaning % (size - 1)) % size
        gain = 0.0
        for tried, sign in ((signal, 1.0), (without, -1.0)):
            variant = with_signal(language, meaning, tried)
            log_likelihood(world.evidence, observation, regime, variant, by_type)
            for t in range(len(by_type)):
                by_type[t] += mind.fits[best, role, t]
            gain += sign * log_sum(by_type)
        mind.hints[meaning, signal] += min(max(gain, -limit), limit)
