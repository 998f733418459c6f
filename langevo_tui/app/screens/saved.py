"""A run that was read from its results file."""

from typing import ClassVar

from textual.binding import BindingType

from langevo_tui.app.panels.wording import facts_of
from langevo_tui.app.runs.session import Pin
from langevo_tui.app.runs.timeline import Recording
from langevo_tui.app.screens.results import COMPARE, INSPECT, LOOKING_KEYS, PIN, PRIOR, ResultsPage
from langevo_tui.app.widgets.page import BACK, HELP, QUIT, key
from langevo_tui.charts.spans import Line, Span, one_line, spread


class SavedPage(ResultsPage[Recording], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "rerun", "run live", "Run this scenario again, live"),
        *LOOKING_KEYS,
        INSPECT,
        PIN,
        COMPARE,
        PRIOR,
        BACK,
        HELP,
        QUIT,
    ]

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        saved = recording.saved
        notices = saved.scenario.origin.notices if saved.scenario else []
        self.tell(" ".join([*saved.notices, *notices]))

    def titles(self) -> tuple[str, str]:
        saved = self.timeline.saved
        return saved.title, facts_of(saved.scenario) if saved.scenario else ""

    def draw(self, width: int, height: int) -> list[Line]:
        recording = self.timeline
        source = [
            Span(" ■ saved  ", "key"),
            Span(f"{recording.head:,} generations from {one_line(recording.saved.path.name)}"),
        ]
        body = self.dashboard.draw(recording, recording.history, width, height - 1)
        return [spread(source, self.whose(), width), *body]

    def action_rerun(self) -> None:
        if scenario := self.known_scenario():
            self.lab.show(scenario)

    def action_pin(self) -> None:
        saved = self.timeline.saved
        if scenario := self.known_scenario():
            size = {"chains": len(saved.chains), "generations": saved.generations}
            scenario = scenario.with_changes(size)
            self.session.on_disk.append(scenario)
            self.pin(Pin(scenario, saved.intervals, self.timeline.mean))
