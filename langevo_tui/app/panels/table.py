"""The dashboard's table: each metric now, and how it got there."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from langevo_tui.app.panels.frames import Scroller, highlighted, rule, walled, words
from langevo_tui.app.panels.rows import Row
from langevo_tui.app.panels.wording import interval, percent
from langevo_tui.app.runs.history import Floats, Reading
from langevo_tui.charts.bars import gauge, sparkline
from langevo_tui.charts.spans import Line, Span, cell, clickable

_SHARE, _INTERVAL, _NOTE, _GAUGE = 6, 14, 18, 30
_LEAST_SPARKLINE = 10


def metric_table(
    rows: Sequence[Row],
    scroller: Scroller,
    reading: Reading,
    curves: tuple[Floats, Floats],
    width: int,
    height: int,
) -> list[Line]:
    label = min(max(18, *(cell_len(row.label) + 1 for row in rows)), width // 4 + 1)
    bounds = 0 if np.isnan(reading.low[0]) else _INTERVAL
    spare = width - 4 - 2 - label - _SHARE - bounds - 2
    note = _NOTE if spare - _NOTE > _LEAST_SPARKLINE else 0
    meter = min(_GAUGE, (spare - note) // 3) if spare - note >= 30 else 0
    spark = max(spare - note - meter - 2 * bool(meter) - bool(note), 1)
    recent = _binned(curves[1], spark)
    lines = []
    for index in scroller.window(len(rows), height - 2):
        row = rows[index]
        share, ink = reading.mean[row.column], row.style if row.chart == "class" else "dim"
        line = [
            Span(f"{row.glyph} ", row.style),
            cell(row.label, label, row.style),
            Span(percent(share).rjust(_SHARE), "bold"),
            Span(interval(reading.low[row.column], reading.high[row.column]).rjust(bounds), "dim"),
            Span("  "),
            *([*gauge(share, meter, ink, row.mark), Span("  ")] if meter else ()),
            Span(sparkline(recent[:, row.column].tolist()).ljust(spark), ink),
            cell(f" {row.note}", note + 1, "dim") if note else Span(""),
        ]
        if index == scroller.index:
            line[:4] = highlighted(line[:4], 2 + label + _SHARE + bounds)
        lines.append(clickable(line, f"choose({index})"))
    headings = [
        Span(f"{_when(reading)} ", "bold"),
        *_over(" share", 1 + label + _SHARE - len(_when(reading))),
        *(_over("  95% interval", bounds) if bounds else ()),
        *([Span(" "), *_over(" history", meter + 10)] if meter else [Span("  history", "dim")]),
    ]
    return [
        rule(headings, width, ends="╭╮", lead=0),
        *walled(lines, width, height - 2),
        rule([], width, words(scroller.hint or "↑↓ chart another row", "dim"), "╰╯"),
    ]


def _over(heading: str, width: int) -> Line:
    return [Span("─" * (width - len(heading)), "border"), Span(heading, "dim")]


def _when(reading: Reading) -> str:
    if reading.first == reading.last:
        return (
            f"Generation {reading.first:,}" if reading.first < 10**5 else f"Gen. {reading.first:,}"
        )
    return f"Near {reading.last:,}"


def _binned(means: Floats, cells: int) -> Floats:
    if len(means) <= cells:
        return means
    edges = np.linspace(0, len(means), cells + 1).astype(int)
    binned: Floats = np.add.reduceat(means, edges[:-1]) / np.diff(edges)[:, None]
    return binned
