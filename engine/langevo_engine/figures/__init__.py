"""Figures for papers. Each function returns a matplotlib Figure, and `save_figure` writes it."""

from langevo_engine.figures.bars import Bar, groups_figure, shares_figure
from langevo_engine.figures.style import save_figure
from langevo_engine.figures.sweeps import sweep_heat_maps, sweep_lines
from langevo_engine.figures.trajectories import Line, Panel, panel_of, trajectory_figure

__all__ = [
    "Bar",
    "Line",
    "Panel",
    "groups_figure",
    "panel_of",
    "save_figure",
    "shares_figure",
    "sweep_heat_maps",
    "sweep_lines",
    "trajectory_figure",
]
