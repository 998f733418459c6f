"""Inside one chain: its rounds one at a time, and what each agent believes."""

from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType

from langevo_tui.app.panels.agents import language_cards, shares_bar
from langevo_tui.app.panels.frames import Scroller, box, rule, walled, words
from langevo_tui.app.panels.rounds import (
    STORY_LINES,
    round_headings,
    round_line,
    round_strip,
    story,
)
from langevo_tui.app.panels.wording import title_of
from langevo_tui.app.runs.errand import Errand
from langevo_tui.app.runs.inspection import Inspection, Inspector, Place
from langevo_tui.app.screens.dialog import Prompt
from langevo_tui.app.widgets.page import BACK, HELP, QUIT, Page, explain, key
from langevo_tui.charts.spans import Line, Span, beside, spread, wrap

if TYPE_CHECKING:
    from langevo_engine import Scenario

_WIDE = 130


class InspectorPage(Page, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right,space,full_stop", "turn(0, 0, 1)", "round", "Show the next round", "←→"),
        key("left", "turn(0, 0, -1)"),
        key("down", "turn(0, 1, 0)", "generation", "Show the next generation", "↑↓"),
        key("up", "turn(0, -1, 0)"),
        key("right_square_bracket", "turn(1, 0, 0)", "chain", "Show the next chain", "[]"),
        key("left_square_bracket", "turn(-1, 0, 0)"),
        key("home", "choose(0)", "", "Show the agents before their first round"),
        key("end", "choose(1000000000)", "", "Show the generation's last round"),
        key("g", "go_to", "go to", "Go to any generation and chain"),
        key("pagedown,a", "move(1)", "", "Scroll to the next agent", "pgdn"),
        key("pageup", "move(-1)", "", "Scroll to the previous agent", "pgup"),
        BACK,
        HELP,
        QUIT,
    ]

    def __init__(self, scenario: "Scenario", place: Place, last_generation: int) -> None:
        super().__init__()
        self._scenario, self._last = scenario, last_generation
        self._inspector = Inspector(scenario)
        self._look: Errand[Inspection] = Errand(self.report)
        self._agents, self._rounds = Scroller(), Scroller()
        self._place = place

    def on_mount(self) -> None:
        self._go(self._place)

    def close(self) -> None:
        self._inspector.close()

    def titles(self) -> tuple[str, str]:
        return f"Inspector · {title_of(self._scenario)}", f"seed {self._scenario.seed}"

    def account(self) -> str:
        return (
            "One chain, replayed from the seed. Each grid is a language: a signal for every "
            "meaning, with the last feature running across, and the round's target underlined. "
            "An agent's bar shows its shares by class. Only the listener learns from a round."
        )

    def draw(self, width: int, height: int) -> list[Line]:
        seen, failure = self._look.result, self._look.failure
        if failure or not seen:
            news = explain(failure) if failure else "Replaying the chain from its seed…"
            return [self._position(width), *box("", wrap(news, width - 4), width, height - 1)]
        side = self._round_list(seen, width // 4, height - 1) if width >= _WIDE else []
        main = width - width // 4 * bool(side)
        title = f"Round {seen.place.round:,}" if seen.played else "Before the first round"
        told = [
            rule(words(title, "bold"), main, round_strip(seen, main - len(title) - 9), "╭╮"),
            *walled(story(self._scenario, seen, main - 4), main, STORY_LINES),
        ]
        told += self._beliefs(seen, main, height - 1 - len(told))
        return [self._position(width), *beside(side, told)]

    def _position(self, width: int) -> Line:
        line = []
        for name, number, most in zip(Place._fields, self._place, self._limits(), strict=True):
            line += [Span(f" {name} "), Span(f"{number:,}", "key"), Span(f" of {most:,}  ", "dim")]
        return spread(line, words("replaying… " * self._look.busy, "dim"), width)

    def _round_list(self, seen: Inspection, width: int, height: int) -> list[Line]:
        now = seen.place.round
        rows = self._rounds.window(len(seen.rounds), height - 3, max(now - 1, 0))
        lines = [round_line(seen.rounds[row], row + 1 == now, width - 4) for row in rows]
        return box("Rounds", [round_headings(width - 4), *lines], width, height, self._rounds.hint)

    def _beliefs(self, seen: Inspection, width: int, height: int) -> list[Line]:
        played, space = seen.played, self._scenario.space
        parts = {played.speaker: " spoke", played.listener: " listened"} if played else {}
        each = space.size // space.features[-1] + 3
        # Plain column numbers give way, if that lets the speaker and the listener both be seen.
        headed = bool(space.names) or not 2 * (each - 1) < height <= 2 * each
        each -= not headed
        fitting = max((height - 1) // each, 1)
        rows = max((height - 1) // len(seen.after) // each, 1)
        lines: list[Line] = []
        for agent in self._agents.page(len(seen.after), fitting):
            beliefs = seen.after[agent]
            name = [Span(f"Agent {agent + 1}", "bold"), Span(parts.get(agent + 1, ""), "key")]
            name.append(Span(" · its likeliest languages", "dim"))
            bar = shares_bar(beliefs.shares, width // 4, self.app.no_color)
            target = played.target if played else None
            cards = language_cards(space, beliefs, target, width - 4, rows, headed)
            tall = max(len(cards), (height - 1) // min(fitting, len(seen.after)) - 1)
            lines += [rule(name, width, bar, "├┤"), *walled(cards, width, tall)]
        lines = (lines + walled([], width, height))[: height - 1]
        hint = f"agents: {self._agents.hint} (pgup, pgdn)" if self._agents.hint else ""
        return [*lines, rule([], width, words(hint, "dim"), "╰╯")]

    def _limits(self, generation: int | None = None) -> Place:
        rounds = self._scenario.values_at(generation or self._place.generation)
        return Place(self._scenario.chains, self._last, rounds["communication.rounds"])

    def _go(self, place: Place) -> None:
        generation = min(max(place.generation, 1), self._last)
        most = self._limits(generation)
        chain = (place.chain - 1) % most.chain + 1
        place = self._place = Place(chain, generation, min(max(place.round, 0), most.round))
        self._look.start(lambda: self._inspector.look(place))

    def action_turn(self, chains: int, generations: int, rounds: int) -> None:
        chain, generation, number = self._place
        number += rounds
        if number > self._limits().round and generation < self._last:
            generation, number = generation + 1, 0
        elif number < 0 and generation > 1:
            generation, number = generation - 1, self._limits(generation - 1).round
        self._go(Place(chain + chains, generation + generations, number))

    def action_choose(self, number: int) -> None:
        self._go(self._place._replace(round=number))

    def action_move(self, agents: int) -> None:
        self._agents.index += agents

    def action_go_to(self) -> None:
        most = self._limits()
        advice = (
            f"A generation from 1 to {most.generation:,}, and then, if you like, a space and "
            f"a chain from 1 to {most.chain:,}."
        )

        def go(text: str) -> bool:
            try:
                generation, chain, *_ = *map(int, text.replace(",", "").split()), self._place.chain
            except ValueError:
                return False
            if valid := 1 <= generation <= most.generation and 1 <= chain <= most.chain:
                self._go(Place(chain, generation, self._place.round))
            return valid

        self.app.push_screen(Prompt("Go to", advice, str(self._place.generation), go))
