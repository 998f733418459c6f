"""Rerunning a paper's conditions and judging its claims, which are data in `papers/`."""
