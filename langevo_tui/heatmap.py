"""A heat map in text. Its shades are characters, so it reads without colour."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from langevo_tui.charts.spans import Line, Span, cell, fit, one_line

_SHADES = "·░▒▓█"  # for each fifth of the scale from 0 to 1
_NUMBERED = 5  # the narrowest column with room for a shade and a number
_WIDEST = 14


def heat_map(
    means: NDArray[np.float64],
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    width: int,
    height: int,
    style: str = "",
    selected: tuple[int, int] | None = None,
) -> list[Line]:
    """means[row, column], with the first row lowest, then the columns' labels and a key.

    If there are more rows or columns than fit, neighbours are averaged.
    """
    names = [one_line(label) for label in row_labels]
    margin = min(max(map(cell_len, names)), width // 3)
    room = max(width - margin - 1, 1)
    rows, columns = _bins(len(names), max(height - 2, 1)), _bins(len(column_labels), room)
    step = min(room // len(columns), _WIDEST)
    lines = []
    for row in reversed(rows):
        line = [cell(names[row[0]].rjust(margin), margin), Span("┤", "dim")]
        for column in columns:
            block = means[row.start : row.stop, column.start : column.stop]
            chosen = selected is not None and selected[0] in row and selected[1] in column
            line += _patch(block[~np.isnan(block)], step, style, chosen)
        lines.append(line)
    labels = _spaced([one_line(column_labels[column[0]]) for column in columns], step, room)
    lines.append([Span(" " * (margin + 1) + labels)])
    lines.append([Span(" " * (margin + 1)), *_key(style)])
    return [fit(line, width) for line in lines]


def _bins(count: int, most: int) -> list[range]:
    bins = min(count, most)
    return [range(*ends) for ends in pairwise(count * n // bins for n in range(bins + 1))]


def _patch(means: NDArray[np.float64], width: int, style: str, chosen: bool) -> Line:
    mean = float(means.mean()) if means.size else None
    shade = " " if mean is None else _SHADES[min(int(mean * len(_SHADES)), len(_SHADES) - 1)]
    if width < _NUMBERED:
        return [Span("◆".center(width), "bold reverse") if chosen else Span(shade * width, style)]
    number = "  –" if mean is None else f"{100 * mean:3.0f}"
    return [
        Span(number, "bold reverse" if chosen else ""),
        Span(shade * (width - 4) + ("◀" if chosen else " "), style),
    ]


def _spaced(labels: list[str], step: int, room: int) -> str:
    """Labels under their columns. Those that would collide are left out."""
    text = ""
    for index, label in enumerate(labels):
        shown = cell(label, step - 1).text if step >= 10 else label.rjust(min(step, 3))
        start = index * step
        if (not text or cell_len(text) < start) and start + cell_len(shown) <= room:
            text += " " * (start - cell_len(text)) + shown
    return text


def _key(style: str) -> Line:
    key = [Span("0% ", "dim")]
    for index, shade in enumerate(_SHADES, 1):
        key += [Span(shade * 2, style), Span(f" {100 * index // len(_SHADES)}% ", "dim")]
    return key
