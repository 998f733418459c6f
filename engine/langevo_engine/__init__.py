"""Models of the cultural evolution of language.

>>> from langevo_engine import Scenario, Simulation
>>> results = Simulation(Scenario.load("unshared-mixed")).run()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from langevo_engine.errors import InputError
from langevo_engine.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from langevo_engine.agent import Agent
    from langevo_engine.export import write_results
    from langevo_engine.figures.results import plot
    from langevo_engine.files.saved import open_saved
    from langevo_engine.inferring import infer, prior_table
    from langevo_engine.replay import Replay
    from langevo_engine.replication.folder import write_report
    from langevo_engine.replication.running import replicate
    from langevo_engine.scenario.base import Scenario
    from langevo_engine.simulation import Simulation
    from langevo_engine.sweeps.sweep import Sweep

__all__ = [
    "Agent",
    "InputError",
    "Replay",
    "Scenario",
    "Simulation",
    "Sweep",
    "__version__",
    "infer",
    "open_saved",
    "plot",
    "prior_table",
    "replicate",
    "write_report",
    "write_results",
]

# Imported on first use: numba and pydantic would slow every command's start.
_HOMES = {
    "Sweep": "sweeps.sweep",
    "open_saved": "files.saved",
    "plot": "figures.results",
    "Agent": "agent",
    "infer": "inferring",
    "prior_table": "inferring",
    "write_results": "export",
    "Replay": "replay",
    "replicate": "replication.running",
    "write_report": "replication.folder",
    "Scenario": "scenario.base",
    "Simulation": "simulation",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
