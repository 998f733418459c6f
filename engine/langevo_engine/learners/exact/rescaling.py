"""Keeping plain weights exact, however much an agent has seen.

Likelihoods are at most 1, and each row knows its spread, so `drift` bounds how far any weight
has fallen. Before it passes BUDGET the weights are rescaled. One too small to hold is raised to
the floor, and the halvings that it is spared are kept as its debt. A floored weight cannot come
within e^-38 of the heaviest before the next rescaling, so it is never seen; nor can it
underflow, so later data can always bring its language back.
"""

from math import exp, inf, log

import numpy as np

from langevo_engine.kernels.jit import Floats, Ints, inline, kernel
from langevo_engine.kernels.lanes import WIDTH
from langevo_engine.learners.exact.state import TOP, TOP_POWER, ExactMinds
from langevo_engine.learners.exact.totals import role_weight

BUDGET = 500.0  # in logs

_LOG_2 = log(2)
# A double keeps its power of two, plus a bias, above its 52 bits of fraction.
_FRACTION_BITS = 52
_TOP = 1023 + TOP_POWER
_FLOOR = _TOP - int(540 / _LOG_2)
_NOTHING = -(2**62)


@inline
def _exponent(weight: float) -> int:
    return int(np.float64(weight).view(np.int64)) >> _FRACTION_BITS


@inline
def _true_exponent(weights: Floats, debts: Ints, index: int) -> int:
    return _exponent(weights[index]) - int(debts[index]) if weights[index] > 0 else _NOTHING


@inline
def _hold_at(weights: Floats, debts: Ints, index: int, exponent: int) -> None:
    """Trade between a weight's exponent and its debt, which leaves the true weight as it was."""
    raised = exponent - _exponent(weights[index]) if weights[index] > 0 else 0
    bits = np.float64(weights[index]).view(np.int64) + (raised << _FRACTION_BITS)
    weights[index] = np.int64(bits).view(np.float64)
    debts[index] += raised


@inline
def _lift(weights: Floats, debts: Ints, index: int, peak: int) -> None:
    """Scale a true weight by what would take `peak` to the top, and repay what it can."""
    debts[index] -= _TOP - peak
    _hold_at(weights, debts, index, max(_true_exponent(weights, debts, index), _FLOOR))


@kernel
def _open_debts(minds: ExactMinds, agent: int) -> None:
    """Most agents never owe anything, so debts are cleared only when first needed."""
    if not minds.status[agent].has_debts:
        minds.status[agent].has_debts, debts = 1, minds.debts[agent]
        for index in range(len(debts)):
            debts[index] = 0


@kernel
def multiply_by_exp(minds: ExactMinds, agent: int, index: int, log_factor: float) -> None:
    """For a factor too small for a double. Call `rescale` after the last."""
    _open_debts(minds, agent)
    halvings = int(-log_factor / _LOG_2) if log_factor > -inf else 0
    minds.debts[agent, index] += halvings
    minds.weights[agent, index] *= exp(log_factor + halvings * _LOG_2)


@kernel
def _hand_over(weights: Floats, debts: Ints, first: int, in_role: int, types: int) -> None:
    """A later role keeps only P(type | language), and gives the rest to role 0."""
    peak = _NOTHING
    for t in range(types):
        peak = max(peak, _true_exponent(weights, debts, in_role + t * WIDTH))
    for t in range(types):
        _lift(weights, debts, in_role + t * WIDTH, peak)
    marginal = role_weight(weights, in_role, types) / TOP
    for t in range(types):
        weights[in_role + t * WIDTH] /= marginal
        weights[first + t * WIDTH] *= marginal
        debts[first + t * WIDTH] += _TOP - peak
        _hold_at(weights, debts, first + t * WIDTH, _TOP)


@kernel
def rescale(minds: ExactMinds, agent: int, roles: int, types: int) -> None:
    _open_debts(minds, agent)
    weights, debts = minds.weights[agent], minds.debts[agent]
    per_role, peak = len(weights) // roles, _NOTHING
    for role in range(1, roles):
        for segment in range(0, per_role, types * WIDTH):
            for first in range(segment, segment + WIDTH):
                _hand_over(weights, debts, first, role * per_role + first, types)
    for index in range(per_role):
        peak = max(peak, _true_exponent(weights, debts, index))
    for index in range(per_role):
        _lift(weights, debts, index, peak)
    minds.status[agent].drift = 0.0
