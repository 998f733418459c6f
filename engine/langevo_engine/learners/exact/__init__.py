"""The exact learner: a weight for every language, and for every type of every role."""

from langevo_engine.learners.exact import reading, updating
from langevo_engine.learners.exact.state import ExactInference

__all__ = ["ExactInference", "reading", "updating"]
