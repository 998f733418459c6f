"""A line to type in.

Textual's Input takes its keys from a queue of its own, so over a slow link Enter or an arrow can
overtake the letters that were typed before it. This takes each key at once.
"""

from rich.cells import cell_len

from langevo_tui.charts.spans import Line, Span, fit, one_line


class Field:
    def __init__(self, text: str = "") -> None:
        self.offer(text)

    def offer(self, text: str) -> None:
        """Text that typing replaces, and that an arrow key keeps."""
        self.text = one_line(text)
        self._cursor, self._selected = len(self.text), bool(text)

    def insert(self, text: str) -> None:
        before, after = self._parts()
        self._set(before + one_line(text), after)

    def press(self, key: str) -> bool:
        """Whether the key was one that edits or moves."""
        before, after = self._parts()
        left, right = self.text[: self._cursor], self.text[self._cursor :]
        outcomes = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "ctrl+w": (before[: before.rstrip().rfind(" ") + 1], after),
            "left": (left[:-1], left[-1:] + right),
            "right": (left + right[:1], right[1:]),
            **dict.fromkeys(("home", "ctrl+a"), ("", self.text)),
            **dict.fromkeys(("end", "ctrl+e"), (self.text, "")),
        }
        if key in outcomes:
            self._set(*outcomes[key])
        return key in outcomes

    def draw(self, width: int) -> Line:
        if self._selected:
            return fit([Span(self.text, "reverse")], width)
        before, after = self.text[: self._cursor][-width:], f"{self.text[self._cursor :]} "
        while before and cell_len(before) > width - min(len(after) + 1, 8):
            before = before[1:]
        return fit([Span(before), Span(after[0], "reverse"), Span(after[1 : width + 1])], width)

    def _parts(self) -> tuple[str, str]:
        return (
            ("", "") if self._selected else (self.text[: self._cursor], self.text[self._cursor :])
        )

    def _set(self, before: str, after: str) -> None:
        self.text, self._cursor, self._selected = before + after, len(before), False
