"""Sums of probabilities that are held as logarithms."""

import numpy as np


def log(values):
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_sum(logs, axis=0, keepdims=False):
    logs = np.asarray(logs)
    top = np.maximum(logs.max(axis, keepdims=True), -1e300)  # finite even if all are impossible
    total = top + log(np.exp(logs - top).sum(axis, keepdims=True))
    return total if keepdims else np.squeeze(total, axis)


def log_mean(logs, weights):
    """The weighted mean of a list of arrays."""
    return log_sum([term + log(w / sum(weights)) for term, w in zip(logs, weights, strict=True)])


def normalised(logs, axis=None):
    return logs - log_sum(logs, axis, keepdims=True)
