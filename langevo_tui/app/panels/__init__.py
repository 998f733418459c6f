"""Functions from data and a size to lines of text. Nothing here imports Textual."""
