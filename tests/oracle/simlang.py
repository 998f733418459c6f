"""The course model (Kirby et al. 2015, as Simulating Language teaches it)."""

import numpy as np

from tests.oracle.literal import log_literal_speaker


def signal_chances(language, meaning, setup):
    """What a speaker of one language says."""
    said = np.exp(log_literal_speaker(np.array([language]), meaning, setup["error"])[0])
    if setup["communication.speaker"] == "literal":
        return said
    own = language[meaning]
    kept = np.zeros(len(language))
    kept[own] = said[own] / list(language).count(own)
    return kept + (1 - kept.sum()) / len(language)
