"""Keeping plain weights exact, however much an agent has seen.

Likelihoods are at most 1, and each row knows its spread, so `drift` bounds how far any weight
has fallen. Before it passes BUDGET the weights go into logs and come back rescaled. One too
small to hold is raised to FLOOR, and the difference is kept as its remainder. A floored weight
cannot come within e^-40 of the heaviest before the next rescaling, so it is never seen; nor
can it underflow, so later data can always bring its language back.
"""

from math import exp, inf, log

from langevo_engine.kernels.jit import kernel
from langevo_engine.kernels.lanes import WIDTH
from langevo_engine.kernels.logspace import log_add
from langevo_engine.learners.exact.state import LOG_TOP, ExactMinds

BUDGET = 500.0
FLOOR = -540.0


@kernel
def to_logs(minds: ExactMinds, agent: int) -> None:
    """Make the remainders the true log weights, for the caller to add to before `from_logs`."""
    logs, kept = minds.remainders[agent], minds.status[agent].has_remainders
    for index in range(len(logs)):
        logs[index] = (logs[index] if kept else 0.0) + (log(minds.weights[agent, index]) - LOG_TOP)


@kernel
def from_logs(minds: ExactMinds, agent: int, roles: int, types: int) -> None:
    logs = minds.remainders[agent]
    per_role = len(logs) // roles
    # Later roles keep only P(type | language), and hand the rest to role 0.
    for role in range(1, roles):
        for segment in range(0, per_role, types * WIDTH):
            for first in range(segment, segment + WIDTH):
                marginal = -inf
                for t in range(types):
                    marginal = log_add(marginal, logs[role * per_role + first + t * WIDTH])
                for t in range(types):
                    logs[role * per_role + first + t * WIDTH] -= marginal
                    logs[first + t * WIDTH] += marginal
    peak = -inf
    for index in range(per_role):
        peak = max(peak, logs[index])
    for index in range(len(logs)):
        value = logs[index] - peak if index < per_role else logs[index]
        held = max(value, FLOOR)
        minds.weights[agent, index] = exp(held + LOG_TOP) if value > -inf else 0.0
        logs[index] = value - held
    minds.status[agent].drift = 0.0
    minds.status[agent].has_remainders = 1
