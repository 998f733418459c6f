"""Charts drawn in text. They return lines of styled spans, and need no Textual."""
