"""Timings, as ratios measured in one run. `python -m benchmarks --help` lists the groups."""
