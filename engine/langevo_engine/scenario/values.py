"""Single TOML values as users type and read them."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from langevo_engine.errors import InputError, brief


def parse_value(text: str) -> Any:
    """A TOML value, in which a bare word stands for a string: `shared`, `[mixed, mixed]`."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[+-]?(\.\d+|\d+\.)", text):
        return float(text)
    # Inside brackets, quote the words that are neither keys, numbers nor already quoted.
    words = r"""("[^"]*"|'[^']*')|(?<![\w.+-])(?!(?:true|false|inf|nan)\b)([^\W\d][\w-]*)(?=\s*[,\]}])"""  # noqa: E501
    for attempt in (text, re.sub(words, lambda found: found[1] or f'"{found[2]}"', text)):
        try:
            (value,) = tomllib.loads(f"value = {attempt}").values()
        except (ValueError, RecursionError):
            continue
        return value
    return text


def parse_assignment(text: str) -> tuple[str, Any]:
    """The key and value of `KEY=VALUE`."""
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise InputError(f"{brief(text)} should be KEY=VALUE, as in communication.rounds=30.")
    return key.strip(), parse_value(value)


def format_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else format_value(name)


def format_value(value: Any) -> str:
    """A value as TOML on one line. `parse_value` reads it back unchanged."""
    if isinstance(value, Mapping):
        entries = (f"{format_key(name)} = {format_value(inner)}" for name, inner in value.items())
        return f"{{ {', '.join(entries)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    if isinstance(value, str):
        quoted = json.dumps(value, ensure_ascii=False)
        return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)
    return str(value).lower()
