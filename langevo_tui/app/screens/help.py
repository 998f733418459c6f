"""The keys of the screen beneath, and a glossary."""

from typing import ClassVar

from textual.binding import BindingType

from langevo_tui.app.panels.frames import Key, Scroller, box
from langevo_tui.app.panels.primer import class_lines, defined
from langevo_tui.app.panels.wording import GLOSSARY, PREMISE
from langevo_tui.app.widgets.page import QUIT, Page, key, list_keys
from langevo_tui.charts.spans import Line, Span, beside, block, wrap

_EVERYWHERE = [
    Key("ctrl+p", "", "", "Open the command palette"),
    Key("t", "", "", "Switch between dark, light and 16-colour themes"),
    Key("mouse", "", "", "Click a key, a row or the chart; the wheel scrolls"),
]
_TWO_COLUMNS = 150


class HelpPage(Page, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        *list_keys("scroll"),
        key("space", "move(15)", "page"),
        key("escape,question_mark,f1", "back", "back", "Go back", "esc"),
        QUIT,
    ]

    def __init__(self, about: Page) -> None:
        super().__init__()
        self._keys = [each for each in about.offered_keys() if each.meaning] + _EVERYWHERE
        self._account = about.account()
        self._text = Scroller()

    def titles(self) -> tuple[str, str]:
        return "Help", "the idea, the keys and a glossary"

    def draw(self, width: int, height: int) -> list[Line]:
        column = (width - 8) // 2 if width >= _TWO_COLUMNS else width - 4
        first = [*wrap(PREMISE, column), [], *class_lines(column)]
        if self._account:
            first += [[], [Span("This screen", "key")], *wrap(self._account, column)]
        first += [[], [Span("Keys", "key")]]
        for each in self._keys:
            first += defined([Span(each.name, "bold")], each.meaning, 8, column)
        second = [[Span("Glossary", "key")]]
        for term, account in GLOSSARY.items():
            second += defined([Span(term, "bold")], account, 16, column)
        lines = [*first, [], *second]
        if width >= _TWO_COLUMNS:
            lines = beside(block(first, column + 4, max(len(first), len(second))), second)
        shown = [lines[row] for row in self._text.page(len(lines), height - 2)]
        return box("What you are watching", shown, width, height, self._text.hint)

    def action_move(self, rows: int) -> None:
        self._text.index += rows
