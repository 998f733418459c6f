"""The terminal app. `runs` holds its state, `panels` draw it, and `screens` take the keys."""
