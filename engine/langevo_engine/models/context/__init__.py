"""Nedelcu (2020): pragmatic agents who infer a language and their listeners' contexts."""
