"""The files that runs write."""
