"""What live and saved runs have in common: the dashboard, and ways to look through it."""

from typing import TYPE_CHECKING, Generic, TypeVar

from langevo_tui.app.panels.dashboard import Dashboard
from langevo_tui.app.panels.wording import counted, title_of
from langevo_tui.app.runs.inspection import Place
from langevo_tui.app.runs.session import MOST_PINS, Pin
from langevo_tui.app.runs.timeline import Timeline
from langevo_tui.app.widgets.page import Page, key, list_keys
from langevo_tui.charts.spans import Line, Span

if TYPE_CHECKING:
    from langevo_engine import Scenario

T = TypeVar("T", bound=Timeline)

LOOKING_KEYS = [
    key("left", "look(-1)", "past", "Look one generation back", "←→"),
    key("right", "look(1)"),
    key("shift+left,pageup", "leap(-1)", "", "Leap back through history", "pgup"),
    key("shift+right,pagedown", "leap(1)", "", "Leap forward through history", "pgdn"),
    key("home", "leap(-100)", "", "Look at the first generation"),
    key("end", "leap(100)", "", "Look at the latest generation"),
    key("c", "toggle_chain", "chain", "Switch between the mean and one chain"),
    key("right_square_bracket", "turn_chain(1)", "", "Show the next chain", "]"),
    key("left_square_bracket", "turn_chain(-1)", "", "Show the previous chain", "["),
    key("tab", "next_chart", "", "Chart the next kind of measure"),
    *list_keys()[:2],
]
INSPECT = key("i", "inspect", "inspect", "Inspect a chain's agents and rounds")
PIN = key("p", "pin", "pin", "Pin this run, to compare it with others")
COMPARE = key("v", "app.compare", "compare", "Compare the pinned runs")
PRIOR = key("o", "prior", "prior", "Show the prior by class and group")


class ResultsPage(Page, Generic[T], inherit_bindings=False):
    def __init__(self, timeline: T) -> None:
        super().__init__()
        self.timeline = timeline
        self.dashboard = Dashboard(glyphs=self.app.no_color)
        self._last_chain = 1

    def account(self) -> str:
        scenario = self.timeline.scenario
        return scenario.description if scenario else ""

    def known_scenario(self) -> "Scenario | None":
        if not self.timeline.scenario:
            self.tell("That needs the run's .run.toml file, beside its results.", "bad")
        return self.timeline.scenario

    def whose(self) -> Line:
        chain, chains = self.timeline.chain, self.timeline.chains
        if chain:
            text = f"chain {self.timeline.number_of(chain):,} of {chains:,}"
            return [
                Span("[ ", "key", "turn_chain(-1)"),
                Span(text, "bold", "toggle_chain"),
                Span(" ] ", "key", "turn_chain(1)"),
            ]
        text = f"mean of {counted(chains, 'chain')} " if chains > 1 else "one chain "
        return [Span(text, "", "toggle_chain")]

    def pin(self, pin: Pin) -> None:
        pins = self.session.pins
        if any(other.scenario == pin.scenario for other in pins):
            self.tell("This run is pinned already. Press v to compare.")
        elif len(pins) >= MOST_PINS:
            self.tell(f"{MOST_PINS} runs is the most. Press v, and then d to unpin one.", "bad")
        else:
            pins.append(pin)
            then = "Press v to compare." if len(pins) > 1 else "Pin another, then press v."
            self.tell(f"Pinned {title_of(pin.scenario)[:36]}. {then}")

    def action_look(self, generations: int) -> None:
        self.timeline.look_at(self.timeline.shown + generations)

    def action_leap(self, twentieths: int) -> None:
        self.action_look(twentieths * max(self.timeline.axis_end // 20, 2))

    def action_point(self, x: int) -> None:
        self.timeline.look_at(self.dashboard.generation_at(x))

    def action_move(self, rows: int) -> None:
        self.dashboard.table.move(rows, len(self.dashboard.rows))

    def action_choose(self, row: int) -> None:
        self.dashboard.table.index = row

    def action_next_chart(self) -> None:
        self.dashboard.next_chart()

    def action_toggle_chain(self) -> None:
        if self.timeline.chain:
            self.timeline.follow(None)
        else:
            self.action_turn_chain(0)

    def action_turn_chain(self, by: int) -> None:
        if self.timeline.chains == 1:
            self.tell("This run has only one chain.")
            return
        by *= bool(self.timeline.chain)
        self._last_chain = (self._last_chain - 1 + by) % self.timeline.chains + 1
        self.timeline.follow(self._last_chain)

    def action_inspect(self) -> None:
        from langevo_tui.app.screens.inspector import InspectorPage

        timeline = self.timeline
        if timeline.head and (scenario := self.known_scenario()):
            timeline.look_at(timeline.shown)
            place = Place(timeline.number_of(timeline.chain or 1), timeline.shown, 1)
            self.app.push_screen(InspectorPage(scenario.seeded(), place, timeline.head))

    def action_prior(self) -> None:
        from langevo_tui.app.screens.prior import PriorPage

        if scenario := self.known_scenario():
            self.app.push_screen(PriorPage(scenario))
