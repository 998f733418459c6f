"""Each screen: its keys, and which panels go where."""
