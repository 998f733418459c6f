"""Kirby et al. (2015), as the Simulating Language course teaches it."""
