"""What every screen shares: a heading, a body that it draws, and its keys along the foot."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from langevo_engine.errors import InputError
from langevo_tui.app.panels.frames import Key, heading, key_bar
from langevo_tui.app.runs.session import Session
from langevo_tui.app.widgets.field import Field
from langevo_tui.app.widgets.picture import Picture
from langevo_tui.charts.spans import Line, Span, block, wrap

if TYPE_CHECKING:
    from langevo_tui.app.application import LangevoApp

_SMALLEST = (50, 16)


def key(
    keys: str, action: str, label: str = "", meaning: str = "", shown_as: str | None = None
) -> Binding:
    """The one record of a key. With a `label` it is in the footer, with a `meaning` in the help
    and the command palette."""
    return Binding(keys, action, label, bool(label), shown_as, priority=True, tooltip=meaning)


BACK = key("escape", "back", "back", "Go back", "esc")
HELP = key("question_mark,f1", "app.help", "help", "Show the keys and a glossary", "?")
QUIT = key("q", "app.quit", "quit", "Quit")


def list_keys(label: str = "") -> list[Binding]:
    """For a page that defines `action_move`."""
    return [
        key("down", "move(1)", label, shown_as="↑↓"),
        key("up", "move(-1)"),
        key("pagedown", "move(10)"),
        key("pageup", "move(-10)"),
    ]


class Page(Screen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(self) -> None:
        super().__init__()
        self.picture = Picture()
        self.field: Field | None = None  # where typing goes
        self._news: tuple[str, str] | None = None
        self._redraw_due = False

    @property
    def lab(self) -> "LangevoApp":
        return cast("LangevoApp", self.app)

    @property
    def session(self) -> Session:
        return self.lab.session

    def titles(self) -> tuple[str, str]:
        """The left and right of the heading."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def account(self) -> str:
        """What the help says about this screen."""
        return ""

    def bound_keys(self) -> Iterator[Key]:
        for binding in Binding.make_bindings(self.BINDINGS):
            name = binding.key_display or binding.key
            yield Key(name, binding.description, binding.action, binding.tooltip)

    def offered_keys(self) -> list[Key]:
        """One for each action, though several keys may lead to it."""
        first: dict[str, Key] = {}
        for each in self.bound_keys():
            first.setdefault(each.action, each)
        return list(first.values())

    def compose(self) -> ComposeResult:
        yield self.picture

    def redraw(self) -> None:
        self._redraw_due = False
        width, height = self.app.size
        if width < _SMALLEST[0] or height < _SMALLEST[1]:
            lines = wrap("Make the terminal larger: {}×{} at least.".format(*_SMALLEST), width)
        else:
            foot = key_bar(self.offered_keys(), width)
            room = height - 1 - len(foot)
            body = block(self.draw(width, room), width, room)
            if self._news:
                news = [
                    [Span(" "), *line] for line in wrap(self._news[0], width - 2, self._news[1])
                ]
                body[-len(news[:4]) :] = news[:4]
            title, facts = self.titles()
            if export := self.session.export:
                facts = f"exporting {export.fraction:.0%}"
            lines = [heading(title, facts, width), *body, *foot]
        self.picture.show(block(lines, width, height))

    def report(self) -> None:
        """From any thread: there is something new to show."""
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self._take_report)

    def _take_report(self) -> None:
        self._redraw_due = False
        self.progressed()
        self.lab.redraw()

    def progressed(self) -> None:
        """React to background work, on the screen's own thread."""

    def typed(self, event: events.Key | events.Paste) -> bool:
        """Whether the field took a key or a paste."""
        if not self.field:
            return False
        before = self.field.text
        if isinstance(event, events.Paste):
            self.field.insert(event.text.strip())
        elif event.is_printable and event.character:
            self.field.insert(event.character)
        elif not self.field.press(event.key):
            return False
        self.tell("")
        if self.field.text != before:
            self.edited(self.field.text)
        self.redraw()
        return True

    def edited(self, text: str) -> None:
        """React to a change in the field."""

    def tell(self, news: str, style: str = "key") -> None:
        """A message that stays until the next key."""
        self._news = (news, style) if news else None

    def complain(self, failure: Exception) -> None:
        self.tell(explain(failure), "bad")

    def close(self) -> None:
        """Stop any work, because the page is being left for good."""

    def on_unmount(self) -> None:
        self.close()

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    async def on_click(self, event: events.Click) -> None:
        if action := self.picture.action_under(event.screen_x, event.screen_y):
            await self.app.run_action(action.replace("{x}", str(event.screen_x)), self)

    async def on_mouse_scroll_down(self) -> None:
        await self.app.run_action("move(1)", self)

    async def on_mouse_scroll_up(self) -> None:
        await self.app.run_action("move(-1)", self)

    def action_back(self) -> None:
        self.lab.go_back()


def explain(failure: Exception) -> str:
    """Bad input and a failing system are put in words. Anything else is a bug, and is raised."""
    notes = getattr(failure, "__notes__", ())
    if isinstance(failure, OSError):
        place = f"{failure.filename}: " if failure.filename else ""
        return " ".join([f"{place}{failure.strerror or failure}.", *notes])
    if isinstance(failure, InputError | MemoryError):
        return " ".join([str(failure) or "Out of memory.", *notes])
    raise failure
