"""The engine's agent and the oracle's, given the same teaching."""

from collections import Counter

from langevo_engine import Agent
from tests.engine.following import context_of
from tests.engine.harness import EXACT, assert_believes, twins
from tests.oracle.context import Game
from tests.oracle.learners import new_learner
from tests.oracle.spaces import all_languages


class Pupils:
    def __init__(self, settings):
        scenario, self.setup = twins(settings)
        self.space, self.agent = self.setup.space, Agent(scenario)
        self.move_to(1)
        self.oracle = new_learner(self.now)

    def move_to(self, generation):
        self.agent.generation, self.now = generation, self.setup.at(generation)
        in_context = self.now["model"] == "context"
        self.game = Game(self.now, all_languages(self.space)) if in_context else None

    def learn(self, rows):
        self.agent.learn(rows)
        counts = Counter()
        for meaning, signal, count in rows:
            counts[self.space.meanings.index(meaning), self.space.signals.index(signal)] += count
        self.oracle.learn(counts, self.now["error"])

    def hear(self, signal, meaning, context, success=True, role=1, times=1):
        self.agent.hear(signal, meaning, context, success, role, times)
        signal, meaning = self.space.signals.index(signal), self.space.meanings.index(meaning)
        if self.game:
            context = context_of(context, self.space)
            self.oracle.hear(self.game, role - 1, context, signal, meaning, success, times)
        else:
            self.oracle.learn({(meaning, signal): times}, self.now["error"])

    def check(self, tolerance=EXACT, draws=1):
        """Assert that the two agree, and return the engine's beliefs."""
        beliefs = self.agent.beliefs(languages=20, draws=draws)
        assert_believes(beliefs, self.oracle, self.now, tolerance)
        return beliefs
