"""The pool of heavy languages, the search that fills it, and the walker's step."""

from math import exp, inf, log

from langevo_engine.kernels.families import draw_language
from langevo_engine.kernels.jit import kernel
from langevo_engine.kernels.languages import with_signal
from langevo_engine.kernels.streams import Stream, below, uniform, weighted
from langevo_engine.learners.sampled.proposals import propose
from langevo_engine.learners.sampled.scoring import (
    clear_gain,
    copy,
    draw_from_pool,
    place_in_pool,
    put,
    weigh,
)
from langevo_engine.learners.sampled.state import CANDIDATE, POOL, Mind, World

_DEPTH = 12.0  # how far below the best, in logs, a language is worth keeping
_WORTH_COMBING = 0.02  # of the best language's weight
_MOST_COMBED = 16


@kernel
def refresh_odds(mind: Mind) -> None:
    status, hypotheses = mind.status[0], mind.hypotheses
    status.best = 0
    for place in range(status.pooled):
        if hypotheses[place].score > hypotheses[status.best].score:
            status.best = place
    for place in range(status.pooled):
        mind.pool_odds[place] = exp(hypotheses[place].score - hypotheses[status.best].score)


@kernel
def prune(mind: Mind) -> None:
    least = mind.hypotheses[mind.status[0].best].score - _DEPTH
    for place in range(mind.status[0].pooled - 1, -1, -1):
        if mind.hypotheses[place].score < least:
            mind.status[0].pooled -= 1
            copy(mind, mind.status[0].pooled, place)
    refresh_odds(mind)


@kernel
def _offer(world: World, mind: Mind, language: int) -> None:
    """Take a language into the pool if it is heavy enough."""
    if place_in_pool(mind, language) >= 0:
        return
    put(world, mind, CANDIDATE, language)
    if mind.status[0].pooled and clear_gain(mind, mind.status[0].best, CANDIDATE, 0.0) < -_DEPTH:
        return
    weigh(world, mind, CANDIDATE)
    status, hypotheses, score = mind.status[0], mind.hypotheses, mind.hypotheses[CANDIDATE].score
    best = hypotheses[status.best].score if status.pooled else -inf
    if score <= best - _DEPTH:
        return
    place = status.pooled
    if place == POOL:
        place = 0
        for other in range(POOL):
            place = other if hypotheses[other].score < hypotheses[place].score else place
        if score <= hypotheses[place].score:
            return
    status.pooled = max(status.pooled, place + 1)
    copy(mind, CANDIDATE, place)
    mind.pool_odds[place] = exp(score - best)
    if score > best:
        refresh_odds(mind)


@kernel
def search(world: World, mind: Mind, tries: int, stream: Stream) -> None:
    """Look for heavy languages, in every class and next to those already found."""
    families, odds = world.families, mind.proposal_odds
    while not mind.status[0].pooled:
        # The data may point only at languages that the prior rules out, so stray a little.
        language = draw_language(families, weighted(stream, world.family_odds), odds, stream)
        for _move in range(below(stream, 4)):
            language = propose(world, mind, language, stream)[0]
        _offer(world, mind, language)
    for attempt in range(tries):
        start = (
            draw_from_pool(mind, stream) if attempt & 3 else below(stream, mind.status[0].pooled)
        )
        language = mind.hypotheses[start].language
        _offer(world, mind, propose(world, mind, language, stream)[0])


@kernel
def comb(world: World, mind: Mind) -> None:
    """Try every change of one meaning in the heaviest languages, however unpromising it looks."""
    combed = place = 0
    while place < mind.status[0].pooled and combed < _MOST_COMBED:
        language = mind.hypotheses[place].language
        if mind.pool_odds[place] > _WORTH_COMBING:
            combed += 1
            for meaning in range(world.grid.size):
                for signal in range(world.grid.size):
                    _offer(world, mind, with_signal(language, meaning, signal))
        place += 1


@kernel
def redraw_if_pooled(mind: Mind, walker: int, stream: Stream) -> bool:
    """The Gibbs step. Says whether the walker is in the pool."""
    if place_in_pool(mind, mind.hypotheses[walker].language) < 0:
        return False
    copy(mind, draw_from_pool(mind, stream), walker)
    return True


@kernel
def step(world: World, mind: Mind, walker: int, stream: Stream) -> bool:
    """One Metropolis-Hastings move, then the Gibbs step. A refused move stays where it is.

    Acceptance is in two stages (Christen & Fox 2005), so that hopeless moves cost little.
    """
    here = mind.hypotheses[walker]
    language, hastings = propose(world, mind, here.language, stream)
    if language != here.language:
        put(world, mind, CANDIDATE, language)
        plain = clear_gain(mind, walker, CANDIDATE, hastings)
        if plain >= 0 or uniform(stream) < exp(plain):
            place = place_in_pool(mind, language)
            if place < 0:
                place = CANDIDATE
                weigh(world, mind, place)
            rest = mind.hypotheses[place].score - here.score + hastings - plain
            if log(uniform(stream)) < rest:
                copy(mind, place, walker)
    return redraw_if_pooled(mind, walker, stream)
