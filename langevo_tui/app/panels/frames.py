"""Boxes, the heading, the row of keys, and lists that scroll."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import set_cell_size

from langevo_tui.charts.spans import Line, Span, block, fit, one_line, spread, width_of


class Key(NamedTuple):
    name: str
    label: str  # in the footer
    action: str
    meaning: str  # in the help and the command palette


def heading(title: str, facts: str, width: int) -> Line:
    left = [Span(" langevo ", "banner bold", "app.command_palette"), Span(" ")]
    right = _within([Span(f"  {one_line(facts)} ", "dim")], width * 9 // 16)
    return spread([*left, Span(one_line(title), "bold")], right, width)


def key_bar(keys: Sequence[Key], width: int) -> list[Line]:
    lines: list[Line] = [[]]
    for name, label, action, _ in keys:
        if label:
            entry = [Span(f" {name}", "key", action), Span(f" {label} ", "dim", action)]
            if width_of(lines[-1]) + width_of(entry) > width + 1:
                lines.append([])
            lines[-1] += entry
    return [fit([*line[:-1], line[-1]._replace(text=line[-1].text[:-1])], width) for line in lines]


def rule(
    left: Line, width: int, right: Line | None = None, ends: str = "──", lead: int = 1
) -> Line:
    """A border with words set into it. Those on the right give way."""
    left = [Span(" "), *_within(left, width - 6), Span(" ")] if left else []
    room = width - 6 - width_of(left)
    if left and width_of(right or []) > room:
        right = None
    right = [Span(" "), *_within(right, room), Span(" ")] if right else []
    dashes = Span("─" * (width - 3 - lead - width_of(left) - width_of(right)), "border")
    start, end = Span(ends[0] + "─" * lead, "border"), Span(f"─{ends[1]}", "border")
    return [start, *left, dashes, *right, end]


def _within(line: Line, width: int) -> Line:
    return fit(line, width) if width_of(line) > width else line


def walled(lines: Sequence[Line], width: int, height: int) -> list[Line]:
    left, right = Span("│ ", "border"), Span(" │", "border")
    return [[left, *line, right] for line in block(lines, width - 4, height)]


def box(
    title: str, lines: Sequence[Line], width: int, height: int, foot: str = "", aside: str = ""
) -> list[Line]:
    """It leaves `width - 4` by `height - 2` for the lines."""
    top = rule(words(title, "bold"), width, words(aside, "dim"), "╭╮")
    bottom = rule([], width, words(foot, "dim"), "╰╯")
    return [top, *walled(lines, width, height - 2), bottom]


def words(text: str, style: str = "") -> Line:
    return [Span(one_line(text), style)] if text else []


def highlighted(line: Line, width: int) -> Line:
    return [span._replace(style=f"{span.style} chosen") for span in fit(line, width)]


class Scroller:
    """The chosen row of a list, and the part of the list that is in view."""

    def __init__(self) -> None:
        self.index = self._top = 0
        self.hint = ""

    def move(self, rows: int, count: int) -> None:
        self.index = max(min(self.index + rows, count - 1), 0)

    def window(self, count: int, height: int, chosen: int | None = None) -> range:
        """The rows to draw. It keeps one row in view on each side of the chosen one."""
        self.move(0, count)
        chosen, margin = self.index if chosen is None else chosen, int(height > 2)
        top = min(max(self._top, chosen + margin + 1 - height), chosen - margin)
        return self._view(top, count, height)

    def page(self, count: int, height: int) -> range:
        """The rows to draw, for text in which the index is the top row."""
        self.move(0, count - height + 1)
        return self._view(self.index, count, height)

    def _view(self, top: int, count: int, height: int) -> range:
        self._top = top = max(min(top, count - height), 0)
        below = count - top - height
        self.hint = "  ".join([f"↑ {top:,} more"] * (top > 0) + [f"↓ {below:,} more"] * (below > 0))
        return range(top, min(top + height, count))


def overlaid(under: Sequence[Line], panel: Sequence[Line], width: int, height: int) -> list[Line]:
    """A panel in the middle of a faded screen."""
    wide = width_of(panel[0])
    top, left = (height - len(panel)) // 2, (width - wide) // 2
    texts = ["".join(span.text for span in line) for line in block(under, width, height)]
    lines = [[Span(text, "border")] for text in texts]
    for y, line in enumerate(panel, top):
        before = set_cell_size(texts[y], left)
        after = set_cell_size(texts[y][::-1], width - left - wide)[::-1]
        edged = [span._replace(style="key") if span.style == "border" else span for span in line]
        lines[y] = [Span(before, "border"), *edged, Span(after, "border")]
    return lines
