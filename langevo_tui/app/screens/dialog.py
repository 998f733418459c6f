"""Small questions, asked over the screen beneath."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType

from langevo_tui.app.panels.frames import box, overlaid
from langevo_tui.app.widgets.field import Field
from langevo_tui.app.widgets.page import Page, key
from langevo_tui.charts.spans import Line, Span, wrap

CANCEL = key("escape", "back", "cancel", "Cancel", "esc")

_WIDTH = 68


class Dialog(Page, inherit_bindings=False):
    def __init__(self, title: str) -> None:
        super().__init__()
        assert isinstance(self.app.screen, Page)
        self.beneath, self._title = self.app.screen, title
        self.problem = ""

    def contents(self, width: int) -> list[Line]:
        raise NotImplementedError

    def titles(self) -> tuple[str, str]:
        return self.beneath.titles()

    def draw(self, width: int, height: int) -> list[Line]:
        own = min(_WIDTH, width - 4)
        lines = [[], *self.contents(own - 4), [], *wrap(self.problem, own - 4, "bad")][: height - 2]
        panel = box(self._title, lines, own, len(lines) + 2)
        return overlaid(self.beneath.draw(width, height), panel, width, height)

    def entry(self, label: str, width: int) -> Line:
        assert self.field
        return [Span(label, "key"), *self.field.draw(width - len(label))]

    def edited(self, text: str) -> None:
        self.problem = ""


class Prompt(Dialog, inherit_bindings=False):
    """Asks for a line of text, until `accept` takes it."""

    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "submit", "go", "Go"), CANCEL]

    def __init__(self, title: str, advice: str, text: str, accept: Callable[[str], bool]) -> None:
        super().__init__(title)
        self.field, self._advice, self._accept = Field(text), advice, accept

    def contents(self, width: int) -> list[Line]:
        return [*wrap(self._advice, width), [], self.entry("› ", width)]

    def action_submit(self) -> None:
        if self.field and self._accept(self.field.text):
            self.action_back()
        else:
            self.problem = "Give whole numbers in those ranges."
