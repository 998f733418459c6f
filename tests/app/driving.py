"""Pressing keys in the app, and reading what it shows."""

import asyncio
import re
from contextlib import asynccontextmanager

from langevo_engine import Scenario
from langevo_tui.app.application import LangevoApp

PATIENCE = 240  # seconds, which allows for a first compile on a slow machine


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def rows(self):
        """The screen as the terminal is given it."""
        picture = self.app.page.picture
        return [picture.render_line(y).text for y in range(self.app.size.height)]

    @property
    def text(self):
        return "\n".join(self.rows)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        """In one burst, as over a slow link."""
        from textual import events

        for character in text:
            name = {"\n": "enter", "\t": "tab", " ": "space"}.get(character, character)
            self.app.post_message(events.Key(name, character))
        await self.pilot.pause()

    async def sees(self, pattern):
        for _ in range(PATIENCE * 50):
            if self.app.page and (found := re.search(pattern, self.text)):
                return found
            assert self.app.is_running
            await asyncio.sleep(0.02)
        raise AssertionError(f"never saw {pattern!r} in\n{self.text}")

    async def click(self, words):
        y, row = next((y, row) for y, row in enumerate(self.rows) if words in row)
        await self.pilot.click(offset=(row.index(words), y))

    async def finish(self):
        await self.sees("Generation")
        if "finished" not in self.text:
            await self.press("f")
        await self.sees("finished")

    async def pause(self):
        """Returns the generation that it stopped at."""
        await self.sees("Generation")
        await self.press("space")
        return int((await self.sees(r"paused.*generation +(\d+)"))[1])

    async def edit(self, key, text):
        """In the editor: go to a key, and type over its value."""
        page = self.app.page
        keys = [field.key for field in page.draft.fields]
        await self.app.run_action("move(-999)", page)
        await self.app.run_action(f"move({keys.index(key)})", page)
        await self.type(text)

    def share(self, label):
        return float(re.search(rf"│ . {label} +([\d.]+)%", self.text)[1]) / 100


def small(name="unshared-mixed", **changes):
    changes = {key.replace("__", "."): value for key, value in changes.items()}
    return Scenario.load(name, {"chains": 4, "generations": 200} | changes)


@asynccontextmanager
async def using(subject=None, size=(80, 24)):
    app = LangevoApp(subject, workers=1)
    async with app.run_test(size=size) as pilot:
        yield User(app, pilot)
    assert not app.return_code
