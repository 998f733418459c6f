"""The collapsed Gibbs sampler: which table each observation sits at.

Most steps leave the seating as it was, so whatever was worked out from it is kept until the
clock shows that it has changed. The draws are those of the plain sampler.
"""

from math import exp, inf
from typing import Any, NamedTuple

from langevo_engine.kernels.jit import Floats, Ints, Records, inline, kernel
from langevo_engine.kernels.lanes import WIDTH, load, splat, store, total
from langevo_engine.kernels.logspace import largest
from langevo_engine.kernels.streams import Stream, uniform
from langevo_engine.learners.rows import row_for
from langevo_engine.models.mixture.restaurant import EMPTY, Kitchen, MixtureLearner

# A table is rebuilt from its guests, in logs, before its weights have moved by BUDGET. Those
# below FLOOR are raised to it: they can neither underflow nor come to matter in the meantime,
# since the limits on error and ambiguity_penalty keep one observation's spread under 140.
_BUDGET = 160.0
_FLOOR = -340.0


class Restaurant(NamedTuple):
    """One agent's part of the learner."""

    queue: Records  # of one, because a tuple cannot hold a bare record
    guests: Records
    room: Records  # likewise
    order: Ints
    tables: Records
    weights: Floats
    forecasts: Records


@inline
def restaurant_of(learner: MixtureLearner, agent: int) -> Restaurant:
    both, side = learner.restaurants, agent & 1
    return Restaurant(
        learner.minds.queues[agent : agent + 1],
        learner.minds.guests[agent],
        both.rooms[side : side + 1],
        both.order[side],
        both.tables[side],
        both.weights[side],
        both.forecasts[side],
    )


@inline
def _row(kitchen: Kitchen, observation: int, regime: int) -> int:
    return row_for(kitchen.rows, kitchen.maker, kitchen.evidence, observation, regime)


@inline
def _mark_changed(place: Restaurant, table: int, whole: float) -> None:
    place.room[0].clock += 1
    place.tables[table].changed_at = place.room[0].clock
    place.tables[table].total = whole


@kernel
def _rebuild(kitchen: Kitchen, place: Restaurant, table: int) -> None:
    rows, counts, weights = kitchen.rows, kitchen.counts, place.weights[table]
    for first in range(0, len(weights), WIDTH):
        store(weights, first, load(kitchen.catalogue.log_prior, first))
    seated = place.guests[: place.queue[0].count]
    for index in range(len(seated)):
        guest = seated[index]
        counts[guest.regime * rows.observations + guest.observation] += guest.table == table
    for index in range(len(seated)):
        guest = seated[index]
        kind = guest.regime * rows.observations + guest.observation
        if counts[kind]:
            offsets = rows.offsets[_row(kitchen, guest.observation, guest.regime)]
            for segment in range(len(offsets)):
                added = load(rows.logs, offsets[segment]) * splat(float(counts[kind]))
                store(weights, segment * WIDTH, load(weights, segment * WIDTH) + added)
            counts[kind] = 0
    peak, whole = largest(weights), 0.0
    for language in range(len(weights)):
        possible = weights[language] > -inf
        weights[language] = exp(max(weights[language] - peak, _FLOOR)) if possible else 0.0
        whole += weights[language]
    place.tables[table].drift = 0.0
    _mark_changed(place, table, whole)


@kernel
def open_up(kitchen: Kitchen, place: Restaurant) -> None:
    """Lay the tables afresh, so that nothing depends on what this workspace did before."""
    for table in range(len(place.tables)):
        place.tables[table].guests = 0
    for index in range(place.queue[0].count):
        place.tables[place.guests[index].table].guests += 1
        place.guests[index].stay_at = 0
    place.room[0].open, last = 0, len(place.order)
    for table in range(len(place.tables) - 1, EMPTY, -1):
        if not place.tables[table].guests:
            last -= 1
            place.order[last] = table
    for table in range(len(place.tables)):
        if place.tables[table].guests:
            place.order[place.room[0].open] = table
            place.room[0].open += 1
        if place.tables[table].guests or table == EMPTY:
            _rebuild(kitchen, place, table)


@inline
def _forecast(kitchen: Kitchen, place: Restaurant, table: int, guest: Any, seated: int) -> float:
    """The probability of an observation at a table, given the table's other guests."""
    known = place.forecasts[table, guest.observation, seated]
    if known.made_at != place.tables[table].changed_at or known.regime != guest.regime:
        rows, weights = kitchen.rows, place.weights[table]
        offsets = rows.offsets[_row(kitchen, guest.observation, guest.regime)]
        factors, summed, first = rows.inverses if seated else rows.values, splat(0.0), 0
        for offset in offsets:
            summed = summed + load(weights, first) * load(factors, offset)
            first += WIDTH
        with_it, as_it_is = total(summed), place.tables[table].total
        known.value = as_it_is / with_it if seated else with_it / as_it_is
        known.made_at, known.regime = place.tables[table].changed_at, guest.regime
    return float(known.value)


@kernel
def _adjust(kitchen: Kitchen, place: Restaurant, table: int, guest: Any, change: int) -> None:
    """Multiply a guest into a table, or divide it out. The guest's own record is already right."""
    rows, status = kitchen.rows, place.tables[table]
    source = table if status.guests else EMPTY
    status.guests += change
    row = _row(kitchen, guest.observation, guest.regime)
    status.drift = place.tables[source].drift + rows.spread[row]
    if not status.guests:
        for index in range(place.room[0].open):
            if place.order[index] == table:
                place.room[0].open -= 1
                place.order[index], place.order[place.room[0].open] = (
                    place.order[place.room[0].open],
                    table,
                )
                break
        _mark_changed(place, table, 0.0)
    elif status.drift > _BUDGET:
        _rebuild(kitchen, place, table)
    else:
        factors, summed, first = rows.values if change > 0 else rows.inverses, splat(0.0), 0
        before, after = place.weights[source], place.weights[table]
        for offset in rows.offsets[row]:
            updated = load(before, first) * load(factors, offset)
            store(after, first, updated)
            summed, first = summed + updated, first + WIDTH
        _mark_changed(place, table, total(summed))


@kernel
def unseat(kitchen: Kitchen, place: Restaurant, guest: Any) -> None:
    table, guest.table = guest.table, -1
    _adjust(kitchen, place, table, guest, -1)


@inline
def reseat(kitchen: Kitchen, place: Restaurant, guest: Any, draw: float) -> None:
    """One Gibbs step, by a uniform draw in which staying comes first. Table -1 is no seat yet."""
    current, odds, tables = guest.table, kitchen.odds, place.room[0].open
    fresh = kitchen.concentration * _forecast(kitchen, place, EMPTY, guest, 0)
    stay, moving = 0.0, 0.0
    for index in range(tables):
        table = place.order[index]
        seated = int(table == current)
        others = place.tables[table].guests - seated
        odds[index] = others * _forecast(kitchen, place, table, guest, seated) if others else 0.0
        if seated:
            # For a guest who sits alone, a new table is the one that it already has.
            stay, fresh = (odds[index], fresh) if others else (fresh, 0.0)
            odds[index] = 0.0
        moving += odds[index]
    whole = stay + moving + fresh
    guest.stay, guest.stay_at = stay / whole, place.room[0].clock
    if draw < guest.stay:
        return
    odds[tables], remaining, chosen = fresh, (draw - guest.stay) * whole, 0
    for index in range(tables + 1):
        if odds[index] > 0 and (remaining >= 0 or not odds[chosen]):
            remaining, chosen = remaining - odds[index], index
    place.room[0].open += chosen == tables
    guest.table = place.order[chosen]
    _adjust(kitchen, place, guest.table, guest, 1)
    if current >= 0:
        _adjust(kitchen, place, current, guest, -1)


@kernel
def seat(
    kitchen: Kitchen, place: Restaurant, observation: int, regime: int, stream: Stream
) -> None:
    """Add an observation, forgetting the oldest if memory is full."""
    queue = place.queue[0]
    if queue.count == len(place.guests):
        guest = place.guests[queue.oldest]
        queue.oldest = (queue.oldest + 1) % queue.count
        unseat(kitchen, place, guest)
    else:
        guest = place.guests[queue.count]
        queue.count += 1
    guest.observation, guest.regime, guest.table = observation, regime, -1
    reseat(kitchen, place, guest, uniform(stream))


@kernel
def sweep(kitchen: Kitchen, place: Restaurant, stream: Stream) -> None:
    for _ in range(kitchen.sweeps):
        for index in range(place.queue[0].count):
            guest, draw = place.guests[index], uniform(stream)
            if guest.stay_at != place.room[0].clock or draw >= guest.stay:
                reseat(kitchen, place, guest, draw)
