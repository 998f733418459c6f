"""Multiplying evidence into an exact learner."""

from math import exp, inf

from langevo_engine.kernels.jit import Bytes, Floats, implements, inline, kernel
from langevo_engine.kernels.lanes import WIDTH, Lanes, load, splat, store, total
from langevo_engine.kernels.languages import signal_for
from langevo_engine.kernels.streams import Stream
from langevo_engine.learners.exact.rescaling import BUDGET, from_logs, to_logs
from langevo_engine.learners.exact.state import TOP, ExactLearner, ExactMinds, place
from langevo_engine.learners.interface import learn, observe, reset
from langevo_engine.learners.rows import Rows, row_for

_ONE_OVER_TOP = 1 / TOP


@inline
def role_weight(weights: Floats, start: int, types: int) -> Lanes:
    """One role's weights for a segment of languages, summed over its types."""
    summed = load(weights, start)
    for t in range(1, types):
        summed = summed + load(weights, start + t * WIDTH)
    return summed


@inline
def language_weights(weights: Floats, start: int, roles: int, types: int, stride: int) -> Lanes:
    """The posterior weights of a segment of languages. `stride` is the length of one role."""
    product = role_weight(weights, start, types)
    for role in range(1, roles):
        product = product * (
            role_weight(weights, start + role * stride, types) * splat(_ONE_OVER_TOP)
        )
    return product


@inline
def _keep_totals(minds: ExactMinds, agent: int, lane_totals: Lanes) -> None:
    store(minds.lane_totals, agent * WIDTH, lane_totals)
    minds.status[agent].total = total(lane_totals)


@inline
def _add_up(learner: ExactLearner, agent: int) -> None:
    minds, roles, types = learner.minds, learner.roles, learner.types
    weights, lane_totals = minds.weights[agent], splat(0.0)
    stride = learner.segments * types * WIDTH
    for start in range(0, stride, types * WIDTH):
        lane_totals = lane_totals + language_weights(weights, start, roles, types, stride)
    _keep_totals(minds, agent, lane_totals)


@implements(reset, ExactLearner)
def _reset(learner: ExactLearner, agent: int, log_type_prior: Floats) -> None:
    minds, lore, types = learner.minds, learner.lore, learner.types
    weights, spread = minds.weights[agent], 0.0
    for t in range(types):
        belief = splat(exp(log_type_prior[t]))
        spread = max(spread, -log_type_prior[t] if log_type_prior[t] > -inf else 0.0)
        for role in range(learner.roles):
            for first in range(0, learner.segments * WIDTH, WIDTH):
                prior = splat(TOP) if role else load(lore.prior, first)
                store(weights, place(learner, role, first) + t * WIDTH, prior * belief)
    # Role 0 holds both priors; a later role's types sum to 1, so its drift is its own.
    minds.status[agent].drift = lore.prior_spread + spread
    minds.status[agent].has_remainders = 0
    if lore.prior_spread + spread > BUDGET:
        _reset_in_logs(minds, agent, learner.roles, lore.log_prior, log_type_prior)


@kernel
def _reset_in_logs(
    minds: ExactMinds, agent: int, roles: int, log_prior: Floats, log_type_prior: Floats
) -> None:
    logs, types = minds.remainders[agent], len(log_type_prior)
    for index in range(len(logs)):
        language = index // (types * WIDTH) * WIDTH + index % WIDTH
        logs[index] = log_type_prior[index // WIDTH % types]
        if language < len(log_prior):
            logs[index] += log_prior[language]
    from_logs(minds, agent, roles, types)


@implements(learn, ExactLearner)
def _learn(learner: ExactLearner, agent: int, pairs: Bytes, regime: int, stream: Stream) -> None:
    minds, factors, size = learner.minds, learner.per_pair, learner.size
    spread = _log_factors(factors, size, pairs, learner.lore.strengths[regime])
    minds.status[agent].drift += spread
    minds.status[agent].favourite = 0
    if minds.status[agent].drift > BUDGET:
        to_logs(minds, agent)
        logs, languages = minds.remainders[agent], learner.maker.languages
        for language in range(len(languages)):
            fit = 0.0
            for meaning in range(size):
                fit += factors[meaning * size + signal_for(languages[language], meaning)]
            for t in range(learner.types):
                logs[place(learner, 0, language) + t * WIDTH] += fit
        from_logs(minds, agent, learner.roles, learner.types)
    else:
        _outer_product(factors, size, learner.per_language)
        weights = minds.weights[agent]
        for first in range(0, learner.segments * WIDTH, WIDTH):
            likelihood = load(learner.per_language, first)
            for t in range(learner.types):
                start = place(learner, 0, first) + t * WIDTH
                store(weights, start, load(weights, start) * likelihood)
    _add_up(learner, agent)


@inline
def _log_factors(factors: Floats, size: int, pairs: Bytes, strength: float) -> float:
    """What the pairs say for each meaning's signals, the best at 0. Returns their spread."""
    for pair in range(size * size):
        factors[pair] = 0.0
    for pair in pairs:
        factors[pair] += 1.0
    spread = 0.0
    for first in range(0, size * size, size):
        peak, least = -inf, inf
        for pair in range(first, first + size):
            peak, least = max(peak, factors[pair] * strength), min(least, factors[pair] * strength)
        for pair in range(first, first + size):
            factors[pair] = factors[pair] * strength - peak
        spread += peak - least
    return spread


@inline
def _outer_product(log_factors: Floats, size: int, products: Floats) -> None:
    """Each language's likelihood, built up in place from the last meaning to the first."""
    products[0], known = 1.0, 1
    for meaning in range(size - 1, -1, -1):
        for signal in range(size - 1, -1, -1):
            factor, start = exp(log_factors[meaning * size + signal]), signal * known
            whole_lanes = known & -WIDTH
            for index in range(0, whole_lanes, WIDTH):
                store(products, start + index, load(products, index) * splat(factor))
            for index in range(whole_lanes, known):
                products[start + index] = products[index] * factor
        known *= size


@implements(observe, ExactLearner)
def _observe(
    learner: ExactLearner, agent: int, role: int, observation: int, regime: int, stream: Stream
) -> None:
    minds, rows = learner.minds, learner.rows
    row = row_for(rows, learner.maker, learner.evidence, observation, regime)
    minds.status[agent].drift += rows.spread[row]
    if minds.status[agent].drift > BUDGET:
        _observe_in_logs(minds, agent, role, learner.roles, learner.types, rows, row)
        _add_up(learner, agent)
        return
    # This loop is where a run spends its time.
    weights, offsets, lane_totals = minds.weights[agent], rows.offsets[row], splat(0.0)
    start, likelihoods = place(learner, role, 0), rows.values
    for part in range(learner.segments * learner.types):
        updated = load(weights, start) * load(likelihoods, offsets[part])
        store(weights, start, updated)
        lane_totals = lane_totals + updated
        start += WIDTH
    if learner.roles == 1:
        _keep_totals(minds, agent, lane_totals)
    else:
        _add_up(learner, agent)


@kernel
def _observe_in_logs(
    minds: ExactMinds, agent: int, role: int, roles: int, types: int, rows: Rows, row: int
) -> None:
    to_logs(minds, agent)
    logs, length = minds.remainders[agent], rows.offsets.shape[1]
    for part in range(length):
        start = (role * length + part) * WIDTH
        store(logs, start, load(logs, start) + load(rows.logs, rows.offsets[row, part]))
    from_logs(minds, agent, roles, types)
