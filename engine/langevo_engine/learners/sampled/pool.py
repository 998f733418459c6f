"""The pool of heavy languages, the search that fills it, and the walker's step."""

from math import ceil, exp, inf, log

from langevo_engine.kernels.families import FREE_FAMILY, draw_language
from langevo_engine.kernels.jit import kernel
from langevo_engine.kernels.languages import with_signal, with_signal_for_all
from langevo_engine.kernels.streams import Stream, below, uniform, weighted
from langevo_engine.learners.sampled.proposals import propose
from langevo_engine.learners.sampled.scoring import (
    clear_gain,
    copy,
    draw_from_pool,
    place_in_pool,
    put,
    score_before_rounds,
    weigh,
)
from langevo_engine.learners.sampled.state import CANDIDATE, POOL, Mind, World

_DEPTH = 12.0  # how far below the best, in logs, a language is worth keeping
_WORTH_COMBING = 0.02  # of the best language's weight
_MOST_COMBED = 16
# At effort 1.
_THOROUGH_TRIES = 30  # for each meaning
_LIGHT_TRIES, _LIGHT_LANDMARKS = 12, 6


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
def _offer(world: World, mind: Mind, language: int, trusting_hints: bool) -> None:
    """Take a language into the pool if it is heavy enough."""
    put(world, mind, CANDIDATE, language)
    if mind.status[0].pooled:
        best = mind.status[0].best
        if score_before_rounds(mind, CANDIDATE) < mind.hypotheses[best].score - _DEPTH:
            return
        if trusting_hints and clear_gain(mind, best, CANDIDATE, 0.0) < -_DEPTH:
            return
    if place_in_pool(mind, language) < 0:
        weigh(world, mind, CANDIDATE)
        _admit_candidate(mind)


@kernel
def _admit_candidate(mind: Mind) -> None:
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
def _search(world: World, mind: Mind, tries: int, stream: Stream) -> None:
    """Look for heavy languages, in every class and next to those already found."""
    families, odds = world.families, mind.proposal_odds
    while not mind.status[0].pooled:
        # The data may point only at languages that the prior rules out, so stray a little.
        language = draw_language(families, weighted(stream, world.family_odds), odds, stream)
        for _move in range(below(stream, 4)):
            language = propose(world, mind, language, stream)[0]
        _offer(world, mind, language, True)
    for attempt in range(tries):
        start = (
            draw_from_pool(mind, stream) if attempt & 3 else below(stream, mind.status[0].pooled)
        )
        language = mind.hypotheses[start].language
        _offer(world, mind, propose(world, mind, language, stream)[0], True)


@kernel
def search_lightly(world: World, mind: Mind, stream: Stream) -> None:
    _search(world, mind, ceil(world.effort * _LIGHT_TRIES), stream)
    for _ in range(ceil(world.effort * _LIGHT_LANDMARKS)):
        _offer(world, mind, world.landmarks[below(stream, len(world.landmarks))], True)


@kernel
def search_thoroughly(world: World, mind: Mind, stream: Stream) -> None:
    _search(world, mind, ceil(world.effort * _THOROUGH_TRIES * world.grid.size), stream)
    for landmark in world.landmarks:
        _offer(world, mind, landmark, False)
    _comb(world, mind)


@kernel
def start_afresh(world: World, mind: Mind, walker: int, steps: int, stream: Stream) -> None:
    """Burn a walker in from a draw that ignores the pool, and add where it ends to the pool."""
    put(world, mind, walker, draw_language(world.families, FREE_FAMILY, mind.proposal_odds, stream))
    weigh(world, mind, walker)
    if mind.hypotheses[walker].score == -inf:
        copy(mind, draw_from_pool(mind, stream), walker)
    for _ in range(steps):
        step(world, mind, walker, stream)
    copy(mind, walker, CANDIDATE)
    if place_in_pool(mind, mind.hypotheses[walker].language) < 0:
        _admit_candidate(mind)


@kernel
def leave_low_peak(mind: Mind, walker: int, stream: Stream) -> None:
    """If the pool holds nearly everything, a walker far below it has not finished burning in."""
    floor = mind.hypotheses[mind.status[0].best].score - _DEPTH
    if not mind.status[0].diffuse and mind.hypotheses[walker].score < floor:
        copy(mind, draw_from_pool(mind, stream), walker)


@kernel
def _comb(world: World, mind: Mind) -> None:
    """Give every signal to each meaning, row and column of the heaviest languages in turn."""
    grid, combed, place = world.grid, 0, 0
    while place < mind.status[0].pooled and combed < _MOST_COMBED:
        language = mind.hypotheses[place].language
        if mind.pool_odds[place] > _WORTH_COMBING:
            combed += 1
            for signal in range(grid.size):
                for meaning in range(grid.size):
                    _offer(world, mind, with_signal(language, meaning, signal), False)
                for feature in range(len(grid.features)):
                    for value in range(grid.features[feature]):
                        line = grid.having[feature, value]
                        _offer(world, mind, with_signal_for_all(language, line, signal), False)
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
        place = place_in_pool(mind, language)
        # The first stage never bars the way into the pool, whatever the hints say.
        if place >= 0:
            plain = max(plain, 0.0)
        if place_in_pool(mind, here.language) >= 0:
            plain = min(plain, 0.0)
        if plain >= 0 or uniform(stream) < exp(plain):
            if place < 0:
                place = CANDIDATE
                weigh(world, mind, place)
            rest = mind.hypotheses[place].score - here.score + hastings - plain
            if log(uniform(stream)) < rest:
                copy(mind, place, walker)
    return redraw_if_pooled(mind, walker, stream)
