"""The literal speaker and the literal listener, which the models share."""

import numpy as np

from tests.oracle.logs import log


def log_literal_speaker(languages, meaning, error):
    """S0, as [language, signal]."""
    size = languages.shape[1]
    own = languages[:, [meaning]] == np.arange(size)
    return np.where(own, log(1 - error), log(error / (size - 1)))


def literal_guess(languages, context, signal):
    """[language, member of the context]: any that has the signal, or any at all if none has."""
    fits = languages[:, list(context)] == signal
    fits |= ~fits.any(1, keepdims=True)
    return fits / fits.sum(1, keepdims=True)
