"""A run as it happens."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType

from langevo_engine.errors import InputError
from langevo_tui.app.panels.dashboard import waiting
from langevo_tui.app.panels.frames import Key
from langevo_tui.app.panels.wording import facts_of, title_of
from langevo_tui.app.runs.history import History
from langevo_tui.app.runs.playback import Playback
from langevo_tui.app.runs.run import Run
from langevo_tui.app.runs.session import Pin
from langevo_tui.app.screens.results import COMPARE, INSPECT, LOOKING_KEYS, PIN, PRIOR, ResultsPage
from langevo_tui.app.widgets.page import BACK, HELP, QUIT, Page, explain, key
from langevo_tui.charts.bars import gauge
from langevo_tui.charts.spans import Line, Span, spread, width_of

if TYPE_CHECKING:
    from langevo_engine import Scenario

_TICK_SECONDS = 1 / 8
_ROOMY = 96  # columns, for the footer to hold every key in two rows


class LivePage(ResultsPage[Playback], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "play_or_pause", "pause", "Play or pause"),
        key("full_stop,s", "step", "step", "Step one generation", "."),
        key("plus,equals_sign", "shift(1)", "speed", "Play faster", "+-"),
        key("minus", "shift(-1)", "", "Play slower", "-"),
        key("f", "finish", "finish", "Run flat out to the end"),
        key("l", "extend", "longer", "Extend a finished run to twice its length"),
        *LOOKING_KEYS,
        key("r", "restart", "restart", "Restart with the same seed"),
        key("n", "reseed", "new seed", "Restart with a new seed"),
        BACK,
        INSPECT,
        key("e", "edit", "edit", "Edit the scenario, to rerun or save it"),
        key("m", "change", "change", "Change a parameter in mid-run"),
        PIN,
        COMPARE,
        PRIOR,
        key("x", "export", "export", "Export the results and a replay file"),
        HELP,
        QUIT,
    ]

    def __init__(self, scenario: "Scenario", workers: int | None) -> None:
        super().__init__(Playback(Run(scenario, workers, self.report)))
        self._pin_when_finished = False
        self._interrupted: Playback | None = None  # by a screen such as the help
        self.session.latest = self.timeline
        self.timeline.play()

    def on_mount(self) -> None:
        self.set_interval(_TICK_SECONDS, self._tick)
        self.call_after_refresh(self.timeline.run.begin)  # the first frame comes first

    def on_screen_suspend(self) -> None:
        if not self._pin_when_finished and isinstance(self.app.screen, Page):
            self._interrupted = self.timeline if self.timeline.playing else None
            self.timeline.pause()

    def on_screen_resume(self) -> None:
        self.session.latest = self.timeline
        if self._interrupted is self.timeline:
            self.timeline.play()
        self._interrupted = None

    def close(self) -> None:
        self.timeline.run.close()

    def titles(self) -> tuple[str, str]:
        return title_of(self.timeline.scenario), facts_of(self.timeline.scenario)

    def bound_keys(self) -> Iterator[Key]:
        playback = self.timeline
        unlisted = {"finish" if playback.finished else "extend"}
        if self.app.size.width < _ROOMY:
            unlisted |= {"reseed", "prior"}
        for each in super().bound_keys():
            if each.action == "play_or_pause" and not playback.playing:
                yield each._replace(label="play ")
            else:
                yield each._replace(label="") if each.action in unlisted else each

    def draw(self, width: int, height: int) -> list[Line]:
        playback, failure = self.timeline, self.timeline.run.failure
        if playback.history and playback.head and not failure:
            body = self.dashboard.draw(playback, playback.history, width, height - 1)
        else:
            news = self.session.engine_news if playback.chain is None else "Replaying the chain…"
            news, style = (
                (f"{explain(failure)} Press e to edit.", "bad") if failure else (news, "key")
            )
            body = waiting(playback.scenario.description, news, style, width, height - 1)
        return [self._transport(width), *body]

    def _transport(self, width: int) -> Line:
        playback = self.timeline
        total, speed = playback.scenario.generations, playback.speed
        pace = f"{speed:,}/s" if speed else "flat out"
        if playback.run.computed < playback.reached and playback.working:
            state = f"↻ replaying {playback.run.computed:,}"
        elif playback.finished:
            state = "■ finished"
        else:
            state = f"▶ playing {pace}" if playback.playing else f"‖ paused {pace}"
        count = f" generation {playback.reached:>{len(f'{total:,}')},} of {total:,} "
        left = [Span(f" {state:<18}", "key", "play_or_pause"), Span(count)]
        right = [Span(" "), *self.whose()]
        room = max(width - width_of(left) - width_of(right), 0)
        return spread([*left, *gauge(playback.reached / total, room, "key")], right, width)

    def _tick(self) -> None:
        self.timeline.tick(_TICK_SECONDS)
        if self.timeline.playing and not self.timeline.working:
            self.report()  # the engine was ahead, and so has nothing to report

    def progressed(self) -> None:
        playback, run = self.timeline, self.timeline.run
        if playback.finished or run.failure:
            playback.pause()
        if self._pin_when_finished and run.history and (summary := run.summary()):
            self._pin_when_finished = False
            self.pin(Pin(run.scenario, summary.intervals, run.history))

    def _start(self, scenario: "Scenario", known: History | None = None, at: int = 1) -> None:
        old = self.timeline
        old.run.close()
        self.timeline = Playback(Run(scenario, self.session.workers, self.report, known), at)
        self.timeline.gear, self._pin_when_finished = old.gear, False
        self.session.latest = self.timeline
        self.timeline.follow(old.chain if (old.chain or 0) <= scenario.chains else None)
        self.timeline.play()
        self.timeline.run.begin()

    def action_play_or_pause(self) -> None:
        if self.timeline.playing:
            self.timeline.pause()
        elif not self._at_end():
            self.timeline.play()

    def action_step(self) -> None:
        if self.timeline.cursor or not self._at_end():
            self.timeline.step()

    def _at_end(self) -> bool:
        if self.timeline.finished:
            self.tell("The run has finished. Press l to make it longer, or r to restart.")
        return self.timeline.finished

    def action_shift(self, gears: int) -> None:
        self.timeline.shift(gears)

    def action_finish(self) -> None:
        if not self._at_end():
            self.timeline.play(rushing=True)

    def action_extend(self) -> None:
        if not self.timeline.finished:
            self.tell("The run has not finished yet. Press f to finish it.")
            return
        try:
            self.timeline.run.extend()
        except InputError as error:
            self.complain(error)
        else:
            self.timeline.play()

    def action_restart(self) -> None:
        self._start(self.timeline.scenario)

    def action_reseed(self) -> None:
        self._start(self.timeline.scenario.with_changes({"seed": None}))

    def action_pin(self) -> None:
        self._pin_when_finished = True
        self.tell("Finishing the run, to pin it…")
        self.timeline.play(rushing=True)
        self.progressed()

    def action_edit(self) -> None:
        from langevo_tui.app.screens.editor import ScenarioEditor

        self.app.push_screen(ScenarioEditor(self.timeline.scenario, self._start))

    def action_change(self) -> None:
        from langevo_tui.app.screens.editor import MidRunEditor

        self.timeline.pause()
        past, history = self.timeline.shown, self.timeline.run.history
        if past >= self.timeline.scenario.generations:
            self.tell("No generation is left. Press l for more, or ← to go back to an earlier one.")
        elif past and history:

            def carry_on(changed: "Scenario") -> None:
                self._start(changed, history.until(past), past)

            self.app.push_screen(MidRunEditor(self.timeline.scenario, past + 1, carry_on))

    def action_export(self) -> None:
        from langevo_tui.app.screens.saving import ExportDialog

        self.timeline.pause()
        if self.session.export:
            self.tell("An export is still under way.", "bad")
        elif self.timeline.reached:
            self.app.push_screen(ExportDialog(self.timeline.scenario, self.timeline.reached))
