"""The data that passes between generations. A pair is one byte: meaning × signals + signal."""

from langevo_engine.kernels.jit import Bytes, inline
from langevo_engine.kernels.languages import signal_for
from langevo_engine.kernels.streams import Stream, below, other_than, uniform


@inline
def speak_literally(stream: Stream, size: int, language: int, meaning: int, error: float) -> int:
    """A signal from S0."""
    signal = signal_for(language, meaning)
    return other_than(stream, size, signal) if uniform(stream) < error else signal


@inline
def draw_with_replacement(stream: Stream, data: Bytes, lesson: Bytes) -> None:
    for index in range(len(lesson)):
        lesson[index] = data[below(stream, len(data))]


@inline
def draw_while_it_lasts(stream: Stream, data: Bytes, lesson: Bytes) -> None:
    """Without replacement while the data lasts, and with it after. Reorders the data."""
    # Moving the unwanted pairs to the end takes fewer draws when most are wanted.
    for last in range(len(data) - 1, len(lesson) - 1, -1):
        left_out = below(stream, last + 1)
        data[left_out], data[last] = data[last], data[left_out]
    distinct = min(len(data), len(lesson))
    for index in range(distinct):
        lesson[index] = data[index]
    draw_with_replacement(stream, data, lesson[distinct:])
