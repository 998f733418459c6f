"""Pinned runs, seen together."""

from typing import ClassVar

from textual.binding import BindingType

from langevo_tui.app.panels.comparison import (
    MEASURES,
    final_shares,
    legend,
    measure_headings,
    measures,
    pin_names,
)
from langevo_tui.app.panels.frames import Scroller, box, highlighted, rule
from langevo_tui.app.panels.wording import LINE_GLYPHS, LINE_STYLES, counted, spoken
from langevo_tui.app.widgets.page import BACK, HELP, QUIT, Page, key, list_keys
from langevo_tui.charts.lines import Axes, Series, line_chart
from langevo_tui.charts.spans import Line, Span, beside, clickable, spread, wrap

_WIDE = 150


class ComparePage(Page, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        *list_keys("run"),
        key("right,tab", "turn(1)", "over time", "Chart the next measure over time", "←→"),
        key("left", "turn(-1)"),
        key("enter", "rerun", "run live", "Run the chosen scenario again, live"),
        key("d,delete", "unpin", "unpin", "Unpin the chosen run"),
        BACK,
        HELP,
        QUIT,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = Scroller()
        self._names: list[str] = []
        self._measure: str | None = None

    def titles(self) -> tuple[str, str]:
        return "Compare", counted(len(self.session.pins), "pinned run")

    def account(self) -> str:
        return "Each run's shares, averaged over its window. ± gives the 95% interval."

    def draw(self, width: int, height: int) -> list[Line]:
        pins = self.session.pins
        self._names = pin_names(pins)
        if not pins:
            advice = "Nothing is pinned yet. Open a scenario and press p, then do so for another."
            return box("Final shares", wrap(advice, width - 4), width, height)
        table = self._table(width, min(2 * len(pins), max(height // 4 * 2 - 2, 2)) + 3)
        height -= len(table)
        if width < _WIDE and self._measure:
            return self._over_time(self._measure, width, height) + table
        left = width // 2 if width >= _WIDE else width
        shares = final_shares(pins, left - 4, height - 2)
        charts = box("Final shares of each class, in per cent", shares, left, height)
        charts[-1] = rule([], left, legend(), "╰╯")
        if left < width:
            measure = self._measure or "compositional"
            charts = beside(charts, self._over_time(measure, width - left, height))
        return charts + table

    def _table(self, width: int, height: int) -> list[Line]:
        pins, lines = self.session.pins, [measure_headings(width - 4)]
        for index in self._list.window(len(pins), (height - 3) // 2):
            scenario = pins[index].scenario
            extent = " {:,}–{:,} of {}".format(*scenario.window, counted(scenario.chains, "chain"))
            name = spread([Span(self._names[index], "bold")], [Span(extent, "dim")], width - 4)
            name = highlighted(name, width - 4) if index == self._list.index else name
            move = f"move({index - self._list.index})"
            lines += [clickable(name, move), clickable(measures(pins[index], width - 4), move)]
        title = "Means over each run's window of generations"
        return box(title, lines, width, height, self._list.hint, "± 95% interval")

    def _over_time(self, measure: str, width: int, height: int) -> list[Line]:
        series = []
        for index, pin in enumerate(self.session.pins):
            names = [metric.name for metric in pin.history.metrics]
            if measure in names:
                xs, means = pin.history.curves(pin.scenario.generations)
                look = index % len(LINE_STYLES)
                glyph = LINE_GLYPHS[look] * self.app.no_color
                ys = means[:, names.index(measure)]
                series.append(Series(self._names[index][0], xs, ys, LINE_STYLES[look], glyph))
        axes = Axes(1, max(pin.scenario.generations for pin in self.session.pins))
        lines = line_chart(series, axes, width - 4, height - 2)
        return box(f"Over time: {spoken(measure)}", lines, width, height, "", "by generation")

    def action_move(self, rows: int) -> None:
        self._list.move(rows, len(self.session.pins))

    def action_turn(self, by: int) -> None:
        order = (None, *MEASURES)
        self._measure = order[(order.index(self._measure) + by) % len(order)]

    def action_rerun(self) -> None:
        if self.session.pins:
            self.lab.show(self.session.pins[self._list.index].scenario)

    def action_unpin(self) -> None:
        if self.session.pins:
            del self.session.pins[self._list.index]
            self.action_move(0)
