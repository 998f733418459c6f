"""The collapsed Gibbs sampler: which table each observation sits at.

Most steps leave a guest where it is. Staying takes the low end of the step's uniform draw, so a
lower bound on its chance usually settles the step. The outcomes are those of the plain sampler.
"""

from math import exp
from typing import Any

from langevo_engine.kernels.jit import inline, kernel
from langevo_engine.kernels.streams import Stream, uniform
from langevo_engine.models.mixture.restaurant import EMPTY, Kitchen
from langevo_engine.models.mixture.tables import (
    Restaurant,
    adjust,
    forecast,
    forecast_at_most,
    row_of,
)


@inline
def _elsewhere_at_most(place: Restaurant, guest: Any) -> float:
    odds = 0.0
    for index in range(place.room[0].open):
        table = place.order[index]
        if table != guest.table:
            odds += place.tables[table].guests * forecast_at_most(place, table, guest, 0)
    return odds


@inline
def _surely_stays(kitchen: Kitchen, place: Restaurant, guest: Any, draw: float) -> bool:
    company, elsewhere = place.tables[guest.table].guests - 1, _elsewhere_at_most(place, guest)
    if not company:
        guest.stay = guest.alone / (guest.alone + elsewhere)
        return bool(draw < guest.stay)
    whole = company + (elsewhere + guest.alone) * forecast_at_most(place, guest.table, guest, 1)
    if draw * whole >= company:
        # The loosest part of the bound is the guest's own table, so try again with that exact.
        whole = company + (elsewhere + guest.alone) * forecast(
            kitchen, place, guest.table, guest, 1
        )
    guest.stay = company / whole
    return bool(draw * whole < company)


@kernel
def _reseat(kitchen: Kitchen, place: Restaurant, guest: Any, draw: float) -> None:
    """One Gibbs step. A guest at table -1 has no seat yet."""
    current, odds, tables = guest.table, kitchen.odds, place.room[0].open
    stay, moving, fresh = 0.0, 0.0, guest.alone
    for index in range(tables):
        table, odds[index] = place.order[index], 0.0
        guests = place.tables[table].guests
        if table != current:
            odds[index] = guests * forecast(kitchen, place, table, guest, 0)
        elif guests > 1:
            stay = (guests - 1) / forecast(kitchen, place, table, guest, 1)
        else:  # for a guest who sits alone, a new table is the one that it already has
            stay, fresh = fresh, 0.0
        moving += odds[index]
    whole = stay + moving + fresh
    guest.stay, guest.stay_at = stay / whole, place.room[0].clock
    if draw < guest.stay:
        return
    odds[tables], remaining, chosen = fresh, (draw - guest.stay) * whole, 0
    for index in range(tables + 1):
        if odds[index] > 0 and remaining >= 0:
            remaining, chosen = remaining - odds[index], index
    place.room[0].open += chosen == tables
    guest.table = place.order[chosen]
    adjust(kitchen, place, guest.table, guest, 1)
    if current >= 0:
        adjust(kitchen, place, current, guest, -1)


@kernel
def seat(
    kitchen: Kitchen, place: Restaurant, observation: int, regime: int, stream: Stream
) -> None:
    """Add an observation, forgetting the oldest if memory is full."""
    queue = place.queue[0]
    if queue.count == len(place.guests):
        guest = place.guests[queue.oldest]
        queue.oldest = (queue.oldest + 1) % queue.count
        table, guest.table = guest.table, -1
        adjust(kitchen, place, table, guest, -1)
    else:
        guest = place.guests[queue.count]
        queue.count += 1
    guest.observation, guest.regime, guest.table = observation, regime, -1
    guest.alone = kitchen.concentration * forecast(kitchen, place, EMPTY, guest, 0)
    guest.steepness = exp(kitchen.rows.spread[row_of(kitchen, observation, regime)])
    _reseat(kitchen, place, guest, uniform(stream))


@kernel
def sweep(kitchen: Kitchen, place: Restaurant, stream: Stream) -> None:
    guests, room = place.guests[: place.queue[0].count], place.room[0]
    for _ in range(kitchen.sweeps):
        for index in range(len(guests)):
            guest, draw = guests[index], uniform(stream)
            if guest.stay_at != room.clock or draw >= guest.stay:
                guest.stay_at = room.clock
                if not _surely_stays(kitchen, place, guest, draw):
                    _reseat(kitchen, place, guest, draw)
