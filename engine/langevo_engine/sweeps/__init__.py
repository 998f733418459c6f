"""Running a scenario over a grid of values, resumably, on this machine or a cluster."""
