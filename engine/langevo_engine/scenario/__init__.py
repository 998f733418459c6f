"""Scenarios: reading, checking, changing and writing them. Nothing here loads numba."""
