"""The log posterior of single languages."""

from langevo_engine.kernels.jit import inline, kernel
from langevo_engine.kernels.languages import signal_for
from langevo_engine.kernels.logspace import largest, log_sum
from langevo_engine.kernels.priors import log_prior
from langevo_engine.kernels.streams import Stream, weighted
from langevo_engine.learners.interface import log_likelihood
from langevo_engine.learners.sampled.state import Mind, SampledMinds, World

_MARGIN, _MARGIN_PER_MEANING = 6.0, 0.2


@inline
def mind_of(minds: SampledMinds, agent: int) -> Mind:
    return Mind(
        minds.status[agent : agent + 1],
        minds.hypotheses[agent],
        minds.fits[agent],
        minds.pool_odds[agent],
        minds.history[agent],
        minds.log_type_prior[agent],
        minds.learned[agent],
        minds.hints[agent],
        minds.proposal_odds[agent],
        minds.page_weights[agent],
    )


@kernel
def place_in_pool(mind: Mind, language: int) -> int:
    for place in range(mind.status[0].pooled):
        if mind.hypotheses[place].language == language:
            return place
    return -1


@kernel
def draw_from_pool(mind: Mind, stream: Stream) -> int:
    return weighted(stream, mind.pool_odds[: mind.status[0].pooled])


@kernel
def pool_weight(mind: Mind) -> float:
    whole = 0.0
    for place in range(mind.status[0].pooled):
        whole += mind.pool_odds[place]
    return whole


@kernel
def score_before_rounds(mind: Mind, place: int) -> float:
    """Rounds can only lower a score, so this is also a bound on it."""
    score, language = mind.hypotheses[place].log_prior, mind.hypotheses[place].language
    for meaning in range(len(mind.learned)):
        score += mind.learned[meaning, signal_for(language, meaning)]
    return float(score)


@kernel
def rescore(mind: Mind, place: int) -> None:
    score = score_before_rounds(mind, place)
    for role in range(mind.fits.shape[1]):
        score += log_sum(mind.fits[place, role])
    mind.hypotheses[place].score = score


@kernel
def put(world: World, mind: Mind, place: int, language: int) -> None:
    mind.hypotheses[place].language = language
    mind.hypotheses[place].log_prior = log_prior(world.prior, language)


@kernel
def _rough_score(mind: Mind, place: int) -> float:
    score, language = score_before_rounds(mind, place), mind.hypotheses[place].language
    for meaning in range(len(mind.hints)):
        score += mind.hints[meaning, signal_for(language, meaning)]
    return score


@kernel
def clear_gain(mind: Mind, old: int, new: int, hastings: float) -> float:
    """The part of a move's log acceptance ratio that is plain without weighing.

    Reversing the move negates it. Hints are rough, so a margin is taken off, which grows with all
    that the rounds have said and with the number of meanings that change.
    """
    changed, said = 0, 0.0
    for meaning in range(len(mind.learned)):
        before = signal_for(mind.hypotheses[old].language, meaning)
        changed += before != signal_for(mind.hypotheses[new].language, meaning)
    for role in range(mind.fits.shape[1]):
        said -= largest(mind.fits[mind.status[0].best, role])
    margin = _MARGIN + said * min(_MARGIN_PER_MEANING * changed, 1.0)
    gain = _rough_score(mind, new) - _rough_score(mind, old) + hastings
    return min(gain + margin, 0.0) if gain < 0 else max(gain - margin, 0.0)


@kernel
def weigh(world: World, mind: Mind, place: int) -> None:
    """Score the language that was put in a place against everything that the agent has seen."""
    language = mind.hypotheses[place].language
    fits, by_type = mind.fits[place], world.by_type
    for role in range(len(fits)):
        for t in range(len(by_type)):
            fits[role, t] = mind.log_type_prior[t]
    for index in range(mind.status[0].remembered):
        heard = mind.history[index]
        log_likelihood(world.evidence, heard.observation, heard.regime, language, by_type)
        for t in range(len(by_type)):
            fits[heard.role, t] += heard.count * by_type[t]
    rescore(mind, place)


@kernel
def copy(mind: Mind, source: int, target: int) -> None:
    mind.hypotheses[target] = mind.hypotheses[source]
    for role in range(mind.fits.shape[1]):
        for t in range(mind.fits.shape[2]):
            mind.fits[target, role, t] = mind.fits[source, role, t]
