"""`langevo` and `langevo watch`."""

from langevo_tui.cli import options


def open_picker() -> None:
    raise NotImplementedError


def watch(name: options.ScenarioName) -> None:
    """Open the app on a scenario, running."""
    raise NotImplementedError
