"""A widget that shows lines of spans, and sends the terminal only the cells that changed."""

from collections.abc import Iterator
from itertools import compress, count
from operator import ne

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from langevo_tui.app.theme import Inks
from langevo_tui.charts.spans import Line

_WORTH_SKIPPING = 16  # unchanged cells; for fewer, moving the cursor would cost more bytes


class Picture(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._inks = Inks(self.app.current_theme)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._recolour())

    def _recolour(self) -> None:
        self._inks = Inks(self.app.current_theme)
        self.refresh()

    def show(self, lines: list[Line]) -> None:
        """The lines must be of one width."""
        old, self.lines = self.lines, lines
        if len(old) != len(lines):
            self.refresh()
            return
        regions = [
            Region(left, y, right - left, 1)
            for y, (before, after) in enumerate(zip(old, lines, strict=True))
            if before != after
            for left, right in _changes(_cells(before), _cells(after))
        ]
        if regions:
            self.refresh(*regions)

    def render_line(self, y: int) -> Strip:
        style, line = self._inks.style, self.lines[y] if y < len(self.lines) else []
        strip = Strip([Segment(span.text, style(span.style)) for span in line if span.text])
        return strip.adjust_cell_length(self.size.width, style(""))

    def action_under(self, x: int, y: int) -> str:
        for span in self.lines[y] if y < len(self.lines) else ():
            x -= cell_len(span.text)
            if x < 0:
                return span.action
        return ""


def _cells(line: Line) -> list[tuple[str, str]]:
    cells: list[tuple[str, str]] = []
    for text, style, _ in line:
        width = cell_len(text)
        if width == len(text):
            unseen = "" if "chosen" not in style and "banner" not in style else style
            cells += [(c, unseen if c == " " else style) for c in text]
        else:  # wide or combining characters: the span changes as a whole
            cells += [(f"{place}{text}", style) for place in range(width)]
    return cells


def _changes(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> Iterator[tuple[int, int]]:
    if len(old) != len(new):
        yield 0, len(new)
        return
    left = right = -1
    for x in compress(count(), map(ne, old, new)):
        if left >= 0 and x - right > _WORTH_SKIPPING:
            yield left, right
            left = -1
        left, right = x if left < 0 else left, x + 1
    if left >= 0:
        yield left, right
