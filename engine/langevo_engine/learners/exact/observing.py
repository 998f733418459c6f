"""Multiplying rounds into an exact learner, as late as it can be done.

A round is multiplied at once only into the favourite language's segment. Likelihoods are at most
1, so the other languages' last total still bounds their weight, and that settles most draws. When
it does not, the waiting rounds are applied, equal ones together. Nothing is approximated: the
weights and the draws are those of updating everything every round.
"""

from langevo_engine.kernels.jit import implements, inline, kernel
from langevo_engine.kernels.lanes import WIDTH, Lanes, load, splat, store
from langevo_engine.kernels.streams import Stream
from langevo_engine.learners.exact.rescaling import BUDGET, multiply_by_exp, rescale
from langevo_engine.learners.exact.state import ExactLearner, place
from langevo_engine.learners.exact.totals import add_up, keep_totals
from langevo_engine.learners.interface import observe
from langevo_engine.learners.rows import row_for

_ROLE_SHIFT = 32


@implements(observe, ExactLearner)
def _observe(
    learner: ExactLearner, agent: int, role: int, observation: int, regime: int, stream: Stream
) -> None:
    minds, rows, status = learner.minds, learner.rows, learner.minds.status[agent]
    row = row_for(rows, learner.maker, learner.evidence, observation, regime)
    if status.drift + rows.spread[row] > BUDGET or status.regime != regime:
        row = _make_way(learner, agent, observation, regime)
        if rows.spread[row] > BUDGET:
            _observe_in_logs(learner, agent, role, row)
            return
    status.drift += rows.spread[row]
    favoured, types = minds.favoured[agent], learner.types
    for t in range(types):
        likelihood = load(rows.values, rows.offsets[row, (status.favourite >> 4) * types + t])
        start = (role * types + t) * WIDTH
        store(favoured, start, load(favoured, start) * likelihood)
    # The entry is overwritten next time unless its kind is new, which spares a branch.
    minds.waiting[agent, status.kinds] = role << _ROLE_SHIFT | observation
    status.kinds += minds.counts[agent, role, observation] == 0
    minds.counts[agent, role, observation] += 1


@kernel
def _make_way(learner: ExactLearner, agent: int, observation: int, regime: int) -> int:
    """Ready an agent for a round that cannot join those that wait, and return its row."""
    status = learner.minds.status[agent]
    catch_up(learner, agent)
    status.regime = regime
    row = row_for(learner.rows, learner.maker, learner.evidence, observation, regime)
    if status.drift + learner.rows.spread[row] > BUDGET:
        rescale(learner.minds, agent, learner.roles, learner.types)
        add_up(learner, agent)
    return row


@kernel
def _observe_in_logs(learner: ExactLearner, agent: int, role: int, row: int) -> None:
    rows, start = learner.rows, place(learner, role, 0)
    for index in range(rows.offsets.shape[1] * WIDTH):
        log_likelihood = rows.logs[rows.offsets[row, index // WIDTH] + index % WIDTH]
        multiply_by_exp(learner.minds, agent, start + index, log_likelihood)
    rescale(learner.minds, agent, learner.roles, learner.types)
    add_up(learner, agent)


@inline
def _multiply(learner: ExactLearner, agent: int, role: int, row: int, power: int) -> Lanes:
    """Multiply a power of a row into a role's weights, and return their totals by lane."""
    weights, offsets, lane_totals = (
        learner.minds.weights[agent],
        learner.rows.offsets[row],
        splat(0.0),
    )
    start, likelihoods = place(learner, role, 0), learner.rows.values
    for part in range(learner.segments * learner.types):
        updated, factor, left = load(weights, start), load(likelihoods, offsets[part]), power
        while left > 1:
            if left & 1:
                updated = updated * factor
            factor, left = factor * factor, left >> 1
        updated = updated * factor
        store(weights, start, updated)
        lane_totals = lane_totals + updated
        start += WIDTH
    return lane_totals


@kernel
def catch_up(learner: ExactLearner, agent: int) -> None:
    """Bring all of an agent's weights and totals up to date."""
    minds, status, lane_totals = learner.minds, learner.minds.status[agent], splat(0.0)
    if not status.kinds:
        return
    for index in range(status.kinds):
        kind = minds.waiting[agent, index]
        role, observation = kind >> _ROLE_SHIFT, kind & (1 << _ROLE_SHIFT) - 1
        row = row_for(learner.rows, learner.maker, learner.evidence, observation, status.regime)
        count, minds.counts[agent, role, observation] = minds.counts[agent, role, observation], 0
        lane_totals = _multiply(learner, agent, role, row, count)
    status.kinds = 0
    if learner.roles == 1:
        keep_totals(learner, agent, lane_totals)
    else:
        add_up(learner, agent)
