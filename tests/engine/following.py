"""Following a real chain, round by round, with the oracle's agents."""

from collections import Counter

import numpy as np

from langevo_engine import Simulation
from tests.engine.harness import EXACT, assert_believes, assert_metrics, posterior_of, twins
from tests.engine.tally import Tally
from tests.oracle import simlang
from tests.oracle.context import Game
from tests.oracle.learners import new_learner
from tests.oracle.literal import literal_guess
from tests.oracle.logs import log
from tests.oracle.spaces import all_classes, all_languages


def first_data(setup):
    space, data = setup.space, Counter()
    rows = setup["population.initial_data"] or [
        (*pair, 1)
        for pair in zip(space.meanings, setup["population.initial_language"], strict=True)
    ]
    for meaning, signal, count in rows:
        data[space.meanings.index(meaning), space.signals.index(signal)] += count
    return data


def pair_of(played, space):
    return space.meanings.index(played.target), space.signals.index(played.signal)


def context_of(names, space):
    return tuple(sorted(map(space.meanings.index, names)))


def lesson_between(before, after, setup):
    """The counts of pairs that turn one posterior into another.

    Seeing a meaning once with every signal teaches nothing, so such sets of pairs are left out.
    """
    space, error = setup.space, setup["error"]
    strength = log((1 - error) * (space.size - 1) / error)
    gain = (log(after) - log(before)).reshape([space.size] * space.size) / strength
    best, counts = np.unravel_index(after.argmax(), gain.shape), Counter()
    for meaning in range(space.size):
        line = gain[*best[:meaning], :, *best[meaning + 1 :]]
        counts.update({(meaning, u): round(n) for u, n in enumerate(line - line.min())})
    return +counts


class Follower:
    """Asserts that beliefs and results are the oracle's, and tallies every random draw.

    `oracle_only` gives the oracle other settings than the engine's, to show that a check can fail.
    """

    def __init__(self, settings, oracle_only=None, tolerance=EXACT):
        scenario, _ = twins(settings)
        self.setup = twins(settings | (oracle_only or {}))[1]
        self.space, self.languages = self.setup.space, all_languages(self.setup.space)
        self.simulation, self.tolerance, self.tally = Simulation(scenario, 1), tolerance, Tally()
        self.listed = 256 if self.space.size <= 4 else 20
        self.games = {}

    def follow(self):
        rows = iter(self.simulation.run().iter_rows(named=True))
        for chain in range(1, self.simulation.scenario.chains + 1):
            self.replay, self.data = self.simulation.chain(chain), first_data(self.setup)
            for generation in range(1, self.simulation.scenario.generations + 1):
                self.generation, self.now = generation, self.setup.at(generation)
                self.follow_generation(next(rows))
        return self.tally

    def follow_generation(self, row):
        now = self.now
        if self.generation == 1 or now["population.turnover"]:
            self.agents = [self.new_agent() for _ in range(now["population.agents"])]
        self.teach()
        rounds = self.replay.rounds(self.generation)
        assert len(rounds) == now["communication.rounds"]
        successes = [self.play(played) for played in rounds]
        self.pass_on(rounds)
        found = self.replay.beliefs(self.generation, languages=self.listed)
        for beliefs, agent in zip(found, self.agents, strict=True):
            assert_believes(beliefs, agent, now, self.tolerance)
        metrics = [agent.metrics(now) for agent in self.agents]
        means = {name: np.mean([own[name] for own in metrics]) for name in metrics[0]}
        assert_metrics(row, means | {"success": np.mean(successes)}, self.tolerance)

    def new_agent(self):
        return new_learner(self.now)

    def pass_on(self, rounds):
        self.data = Counter(pair_of(played, self.space) for played in rounds)

    def teach(self):
        rounds, taught = self.now["learning.rounds"], self.after_learning()
        for agent, beliefs in zip(self.agents, taught, strict=True):
            lesson = self.known_lesson(rounds)
            if lesson is None:
                after = posterior_of(beliefs, self.space)
                lesson = lesson_between(agent.posterior(), after, self.now)
                self.check_lesson(lesson, rounds)
            agent.learn(lesson, self.now["error"])
            assert_believes(beliefs, agent, self.now, self.tolerance)

    def after_learning(self):
        return self.replay.beliefs(self.generation, after_round=0, languages=self.listed)

    def known_lesson(self, rounds):
        return None if rounds else Counter()

    def check_lesson(self, lesson, rounds):
        unseen = rounds - lesson.total()
        assert lesson.keys() <= self.data.keys(), f"{lesson} is not from {self.data}"
        assert unseen >= 0 and unseen % self.space.size == 0, f"{lesson} is not {rounds} pairs"

    def draw_agents(self, played):
        agents = len(self.agents)
        pair = (played.speaker - 1) * agents + played.listener - 1
        self.tally.add("pair", 1 - np.eye(agents).ravel(), pair)
        return self.agents[played.speaker - 1], self.agents[played.listener - 1]

    def draw_language(self, kind, posterior, language):
        number, classes = self.space.number(language.signals), all_classes(self.space)
        self.tally.add(kind, posterior, number)
        self.tally.add(f"{kind}'s class", np.bincount(classes, posterior), classes[number])
        return number

    def guess_literally(self, played, listener, context):
        """Tally the drawn guess, and return the chance of a right one in the drawn language."""
        target, signal = pair_of(played, self.space)
        posterior, guesses = listener.posterior(), literal_guess(self.languages, context, signal)
        language = self.draw_language("listener's language", posterior, played.listener_language)
        guess = context.index(self.space.meanings.index(played.guess))
        self.tally.add("guess", guesses[language], guess)
        return guesses[language, context.index(target)]


class SimlangFollower(Follower):
    def play(self, played):
        speaker, listener = self.draw_agents(played)
        target, signal = pair_of(played, self.space)
        self.tally.add("target", np.ones(self.space.size), target)
        row = self.draw_language("speaker's language", speaker.posterior(), played.speaker_language)
        language = self.languages[row]
        situation = (language[target], sum(language == language[target]))
        self.tally.add(
            "signal", simlang.signal_chances(language, target, self.now), signal, situation
        )
        success = self.guess_literally(played, listener, range(self.space.size))
        listener.learn({(target, signal): 1}, self.now["error"])
        return success


class ContextFollower(Follower):
    def known_lesson(self, rounds):
        return self.data if rounds == self.data.total() else super().known_lesson(rounds)

    def check_lesson(self, lesson, rounds):
        super().check_lesson(lesson, rounds)
        assert rounds > self.data.total() or lesson <= self.data, "a pair was used twice"

    def teach(self):
        super().teach()
        self.game = self.games.setdefault(repr(self.now), Game(self.now, self.languages))

    def play(self, played):
        speaker, listener = self.draw_agents(played)
        roles, role = self.now["communication.roles"], played.role - 1
        self.tally.add("role", self.now["communication.role_weights"] or [1] * len(roles), role)
        context, contexts = context_of(played.context, self.space), self.game.contexts(roles[role])
        self.tally.add("context", [1] * len(contexts), contexts.index(context), roles[role])
        target, signal = pair_of(played, self.space)
        self.tally.add("target", [1] * len(context), context.index(target), context)
        self.speak(played, speaker, role, context)

        row = self.draw_language(
            "listener's language", listener.posterior(), played.listener_language
        )
        guess = self.space.meanings.index(played.guess)
        chances = np.exp([self.game.l1(meaning, context)[row, signal] for meaning in context])
        fits = tuple(self.languages[row, list(context)] == signal)
        self.tally.add("guess", chances, context.index(guess), fits)
        assert played.success == (guess == target)
        listener.hear(self.game, role, context, signal, guess, played.success)
        return played.success

    def speak(self, played, speaker, role, context):
        (target, signal), game = pair_of(played, self.space), self.game
        beliefs, access = speaker.language_and_type(role), self.now["communication.access"]
        row = self.draw_language("speaker's language", beliefs.sum(1), played.speaker_language)
        egocentrism = self.now["communication.egocentrism"]
        self.tally.add(
            "perspective", [1 - egocentrism, egocentrism], int(bool(played.private_context))
        )
        if played.private_context:
            view = context_of(played.private_context, self.space)
            contexts, weights = game.holding(target, self.now["communication.private_type"])
            self.tally.add("private context", weights, contexts.index(view), target)
            chances = game.s1(target, view)
        elif access == "shared":
            view, chances = context, game.s1(target, context)
        else:
            view = self.now["communication.roles"][role]
            if access == "unshared":
                view = played.assumed_type
                self.tally.add("type", beliefs[row], speaker.types.index(view), role)
            chances = game.s1_for_type(target, view)
        self.tally.add("signal", np.exp(chances[row]), signal, (view, self.languages[row, target]))
