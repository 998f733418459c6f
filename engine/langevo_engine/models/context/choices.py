"""Drawing a signal or a guess. Each distribution is worked out once and then remembered."""

from math import exp
from typing import NamedTuple

import numpy as np

from langevo_engine.kernels.jit import Floats, Records, inline, kernel
from langevo_engine.kernels.lanes import WIDTH, aligned_zeros, count_at_most, load
from langevo_engine.kernels.logspace import largest
from langevo_engine.kernels.memo import Memo, enrol, make_room, new_memo, recall
from langevo_engine.kernels.streams import Stream, uniform
from langevo_engine.models.context.pragmatics import (
    speaker_for_type,
    speaker_in_context,
    speakers_in_context,
)
from langevo_engine.models.context.tables import Contexts

# Who chooses, and so what `given` and `about` mean:
SPEAKER_IN_CONTEXT = 0  # a context and the target
SPEAKER_FOR_TYPE = 1  # a type and the target
LISTENER = 2  # a context and the signal

_CAPACITY = 2**13


class Choices(NamedTuple):
    memo: Memo
    thresholds: Floats  # [distribution, option]: running totals, padded with 1
    scratch: Floats


def new_choices(size: int) -> Choices:
    return Choices(new_memo(_CAPACITY), aligned_zeros(_CAPACITY, WIDTH), np.zeros((size, size)))


@inline
def choose(
    choices: Choices,
    rules: Records,
    contexts: Contexts,
    regime: int,
    question: tuple[int, int, int],
    language: int,
    stream: Stream,
) -> int:
    """A draw from S1 or L1. The question is (who, given, about)."""
    who, given, about = question
    tag = regime << 24 | given << 8 | about << 2 | who
    number = recall(choices.memo, language, tag)
    if number < 0:
        number = _work_out(choices, rules, contexts, regime, question, language, tag)
    return count_at_most(load(choices.thresholds, number * WIDTH), uniform(stream))


@kernel
def _work_out(
    choices: Choices,
    rules: Records,
    contexts: Contexts,
    regime: int,
    question: tuple[int, int, int],
    language: int,
    tag: int,
) -> int:
    who, given, about = question
    make_room(choices.memo, 1)
    number = enrol(choices.memo, language, tag)
    row = choices.thresholds[number, : contexts.size]
    if who == SPEAKER_IN_CONTEXT:
        speaker_in_context(row, rules[regime], about, contexts.meanings[given], language)
    elif who == SPEAKER_FOR_TYPE:
        speaker_for_type(row, rules[regime], contexts, about, given, language)
    else:
        speakers_in_context(choices.scratch, rules[regime], contexts.meanings[given], language)
        for meaning in range(len(row)):
            row[meaning] = choices.scratch[meaning, about]
    peak, running = largest(row), 0.0
    for option in range(len(row)):
        running += exp(row[option] - peak)
        row[option] = running
    for option in range(WIDTH):
        choices.thresholds[number, option] = row[option] / running if option < len(row) else 1.0
    return number
