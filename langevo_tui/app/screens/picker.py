"""The first screen: what there is to run or to open."""

from typing import ClassVar

from textual.binding import BindingType

from langevo_engine.version import VERSION
from langevo_tui.app.panels.frames import Scroller, box, highlighted
from langevo_tui.app.panels.primer import class_lines, scenario_facts, scenario_keys
from langevo_tui.app.panels.wording import PREMISE
from langevo_tui.app.runs.errand import Errand
from langevo_tui.app.runs.shelf import Entry, bundled_entries, every_entry, open_named
from langevo_tui.app.widgets.page import HELP, QUIT, Page, key, list_keys
from langevo_tui.charts.spans import Line, Span, beside, clickable, one_line, wrap

_CHOSEN = Span("▸ ", "key")


class PickerPage(Page, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        *list_keys("choose"),
        key("enter,space", "open", "open", "Open the chosen scenario or results"),
        key("e", "edit", "edit", "Edit the chosen scenario before running it"),
        key("o", "prior", "prior", "Show the chosen scenario's prior"),
        key("v", "app.compare", "compare", "Compare the pinned runs"),
        HELP,
        QUIT,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._entries = bundled_entries()
        self._list = Scroller()
        self._scan: Errand[list[Entry]] = Errand(self.report)

    @property
    def _chosen(self) -> Entry:
        return self._entries[self._list.index]

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self._scan.start, every_entry)

    def progressed(self) -> None:
        if self._scan.failure:
            self.complain(self._scan.failure)
        elif found := self._scan.result:
            names = [entry.name for entry in found]
            chosen = self._chosen.name
            self._entries = found
            self._list.index = names.index(chosen) if chosen in names else 0

    def titles(self) -> tuple[str, str]:
        return "A laboratory for the cultural evolution of language", VERSION

    def draw(self, width: int, height: int) -> list[Line]:
        left = min(max(width * 11 // 20, 26), 64)
        listed = self._listing(left - 4, height - 2)
        right, room = width - left, min(width - left - 4, 120)
        entry = self._chosen
        account = [
            *wrap(entry.title, room, "bold"),
            [],
            *wrap(entry.description, room, "bad" if entry.broken else ""),
            [],
            *(scenario_facts(entry.scenario, room) if entry.scenario else ()),
        ]
        primer = [*wrap(PREMISE, room), [], *class_lines(room)]
        rest = height - len(primer) - 2
        if rest < 16:
            about = box("What it shows", account, right, height)
        else:
            keys = scenario_keys(entry.scenario, room) if entry.scenario else []
            account += [[], *keys] if len(account) + len(keys) + 3 <= rest else []
            about = box("What it shows", account, right, rest)
            about += box("The idea", primer, right, height - rest)
        return beside(box("Choose a scenario", listed, left, height, self._list.hint), about)

    def _listing(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        group, chosen = "", 0
        for index, entry in enumerate(self._entries):
            if entry.group != group:
                group = entry.group
                lines += [[]] * bool(lines) + [[Span(group, "key")]]
            mark = Span("✗ ", "bad") if entry.broken else Span("  ")
            line = [mark, Span(one_line(entry.title))]
            if index == self._list.index:
                chosen, line = (
                    len(lines),
                    highlighted([mark if entry.broken else _CHOSEN, line[1]], width),
                )
            lines.append(clickable(line, f"choose({index})"))
        return [lines[row] for row in self._list.window(len(lines), height, chosen)]

    def action_move(self, rows: int) -> None:
        self._list.move(rows, len(self._entries))

    def action_choose(self, index: int) -> None:
        if index == self._list.index:
            self.action_open()
        self._list.index = index

    def action_open(self) -> None:
        name = self._chosen.name
        self.lab.open(lambda: open_named(name))

    def action_edit(self) -> None:
        from langevo_tui.app.screens.editor import ScenarioEditor

        if scenario := self._chosen.scenario:
            self.app.push_screen(ScenarioEditor(scenario, self.lab.show))

    def action_prior(self) -> None:
        from langevo_tui.app.screens.prior import PriorPage

        if scenario := self._chosen.scenario:
            self.app.push_screen(PriorPage(scenario))
