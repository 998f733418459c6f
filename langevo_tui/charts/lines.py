"""A braille line chart with axes, and labels at the lines' ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.cells import cell_len

from langevo_tui.charts.spans import Line, Span, fit

MARGIN = 5  # columns left of the plot

_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_BRAILLE = 0x2800
_GLYPH_SPACING = 9


class Series(NamedTuple):
    label: str
    xs: ArrayLike  # rising
    ys: ArrayLike
    style: str = ""
    glyph: str = ""  # dotted along the line, to tell lines apart without colour


@dataclass(frozen=True)
class Axes:
    """The vertical axis runs from 0 to `top`, and is labelled in per cent."""

    first: float
    last: float
    top: float = 1.0
    ticks: Sequence[tuple[float, str]] = ()  # left out, they are round numbers
    marks: Sequence[float] = ()  # dotted uprights
    cursor: float | None = None

    def dots(self, xs: ArrayLike, columns: int) -> NDArray[np.int64]:
        along = (np.asarray(xs, float) - self.first) / ((self.last - self.first) or 1)
        return np.rint(along.clip(0, 1) * (2 * columns - 1)).astype(np.int64)

    def x_at(self, column: int, columns: int) -> float:
        along = min(max(column / max(columns - 1, 1), 0), 1)
        return self.first + along * (self.last - self.first)


def plot_columns(series: Sequence[Series], width: int) -> int:
    """The width that is left for the lines themselves."""
    labels = max((cell_len(each.label) + 1 for each in series), default=0)
    return max(width - MARGIN - min(labels, width // 3), 2)


def line_chart(series: Sequence[Series], axes: Axes, width: int, height: int) -> list[Line]:
    """Later series are drawn over earlier ones. Print the result with `spans.to_text`."""
    rows, columns = max(height - 1, 1), plot_columns(series, width)
    styles = ["dim", "bold", *(each.style for each in series)]
    codes, owners = np.zeros((2, rows, columns), np.int64)
    ends, traces = [], []
    for number, each in enumerate(series, 2):
        if np.isfinite(each.ys).any():
            xs, ys = _trace(each, axes, columns, rows)
            bits = _stroke(xs, ys, columns, rows)
            codes |= bits
            owners[bits > 0] = number
            ends.append((ys[-1] / 4, xs[-1] // 2 + 1, each))
            traces.append((number, each.glyph, xs // 2, ys.astype(int) // 4))
    empty = codes == 0
    codes = np.where(empty, ord(" "), codes + _BRAILLE)
    for number, glyph, across, down in traces:
        if glyph:
            chosen = np.flatnonzero(across % _GLYPH_SPACING == 2 * number % _GLYPH_SPACING)[::2]
            codes[down[chosen], across[chosen]] = ord(glyph)
            owners[down[chosen], across[chosen]] = number
    marks = np.unique(axes.dots(axes.marks, columns) // 2)
    codes[:, marks] = np.where(empty[:, marks], ord("┊"), codes[:, marks])
    if axes.cursor is not None:
        at = axes.dots(axes.cursor, columns) // 2
        codes[empty[:, at], at], owners[empty[:, at], at] = ord("│"), 1
    start = max((end[1] for end in ends), default=columns)
    labels = _place_labels([(y, each) for y, _, each in ends if each.label], rows)
    lines = []
    for row in range(rows):
        line = [Span(y_label(row, rows, axes.top), "dim")]
        stop = start if row in labels else columns
        line += _runs(codes[row, :stop], owners[row, :stop], styles)
        if row in labels:
            line.append(Span(f" {labels[row].label}", labels[row].style))
        lines.append(fit(line, width))
    return [*lines, fit([Span(_x_axis(axes, columns, marks.tolist()), "dim")], width)]


def _trace(
    series: Series, axes: Axes, columns: int, rows: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The line's height in dots from the top, at every column of dots that it crosses."""
    values = np.asarray(series.ys, float)
    known = np.isfinite(values)
    dots = axes.dots(series.xs, columns)[known]
    counts = np.bincount(dots)
    filled = np.flatnonzero(counts)
    means = np.bincount(dots, values[known])[filled] / counts[filled]
    xs = np.arange(filled[0], filled[-1] + 1)
    heights = np.interp(xs, filled, means).clip(0, axes.top) / axes.top
    return xs, np.rint((1 - heights) * (4 * rows - 1))


def _stroke(
    xs: NDArray[np.int64], ys: NDArray[np.float64], columns: int, rows: int
) -> NDArray[np.int64]:
    """Braille bits for each cell. A steep step is shared between its two columns."""
    before = ys + np.trunc(np.diff(ys[::-1], append=ys[0])[::-1] / 2)
    after = ys + np.trunc(np.diff(ys, append=ys[-1]) / 2)
    reach, down = np.stack([before, ys, after]), np.arange(4 * rows)[:, None]
    lit = np.zeros((4 * rows, 2 * columns), np.int64)
    lit[:, xs[0] : xs[-1] + 1] = (down >= reach.min(0)) & (down <= reach.max(0))
    bits: NDArray[np.int64] = np.einsum("rycx,yx->rc", lit.reshape(rows, 4, columns, 2), _DOTS)
    return bits


def _runs(codes: NDArray[np.int64], owners: NDArray[np.int64], styles: list[str]) -> Line:
    text = "".join(map(chr, codes.tolist()))
    edges = [0, *(np.flatnonzero(owners[1:] != owners[:-1]) + 1).tolist(), len(text)]
    return [Span(text[left:right], styles[owners[left]]) for left, right in pairwise(edges)]


def _place_labels(ends: list[tuple[float, Series]], rows: int) -> dict[int, Series]:
    """A row for each label, in the lines' order and as near its own as the others allow."""
    ends = sorted(ends[-rows:], key=lambda end: end[0])
    placed: list[int] = []
    for index, (wanted, _) in enumerate(ends):
        lowest = rows - (len(ends) - index)
        placed.append(min(max(int(wanted), placed[-1] + 1 if placed else 0), lowest))
    return {row: series for row, (_, series) in zip(placed, ends, strict=True)}


def y_label(row: int, rows: int, top: float) -> str:
    parts = 4 if rows >= 13 else 2 if rows >= 5 else 1
    for part in range(parts + 1):
        if round((1 - part / parts) * (4 * rows - 1)) // 4 == row:
            return f"{100 * top * part / parts:.3g}%┤".rjust(MARGIN)[-MARGIN:]
    return "│".rjust(MARGIN)


def _round_ticks(first: float, last: float, most: int) -> list[tuple[float, str]]:
    if last <= first:
        return [(first, f"{first:,.10g}")]
    rough = (last - first) / max(most, 1)
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    if isinstance(first, int):
        step = max(step, 1)
    inner = [n * step for n in range(ceil(first / step), floor(last / step) + 1)]
    return [(x, f"{x:,.10g}") for x in (first, last, *inner)]


def _x_axis(axes: Axes, columns: int, marks: list[int]) -> str:
    """The numbers sit in the axis itself, which saves a row."""
    axis = ["▴" if column in marks else "─" for column in range(columns)]
    taken: set[int] = set()
    for x, label in axes.ticks or _round_ticks(axes.first, axes.last, columns // 10):
        middle = int(axes.dots(x, columns)) // 2
        left = max(min(middle - len(label) // 2, columns - len(label)), 0)
        if taken.isdisjoint(range(left - 2, left + len(label) + 2)):
            taken.update(range(left, left + len(label)))
            axis[left : left + len(label)] = label
    return "└".rjust(MARGIN) + "".join(axis)
