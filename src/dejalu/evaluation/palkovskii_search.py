"""The genetic search for parameters that Palkovskii and Belov 2014 leave to future work."""

import random
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from functools import lru_cache, partial
from typing import TypeVar

from dejalu.annotation import Annotation
from dejalu.evaluation.measures import Scores, evaluate
from dejalu.methods.palkovskii.analysis import analyse
from dejalu.methods.palkovskii.evidence import Evidence
from dejalu.methods.palkovskii.parameters import Parameters, Section
from dejalu.methods.palkovskii.strategy import decide
from dejalu.progress import Progress, silent

S = TypeVar("S", bound=Section)

_SECTIONS = [section.name for section in fields(Parameters)]
_POPULATION = 6
_MOST_MUTATIONS = 4
_STEPS = 0.05, 0.1, 0.25  # standard deviations, as shares of a parameter's range


def scorer(evidence: Evidence, cases: Iterable[Annotation]) -> Callable[[Parameters], Scores]:
    """Scores parameters on the pairs of `evidence`. Cases of other pairs are left out."""
    pairs = set(evidence.names)
    truth = sorted(case for case in cases if case.pair in pairs)
    # A child differs from its parents in one section, so at most one analysis is new.
    remembering = lru_cache(2 * _POPULATION * len(_SECTIONS))(partial(analyse, evidence))

    def score(parameters: Parameters) -> Scores:
        boxes = decide(evidence, parameters, remembering).boxes
        return evaluate(truth, evidence.annotations(boxes)).macro

    return score


def search(
    score: Callable[[Parameters], Scores],
    start: Parameters,
    trials: int,
    seed: int = 0,
    progress: Progress = silent,
) -> Parameters:
    """The parameters with the best plagdet, which is never below that of `start`.

    Each trial crosses two members of the population section by section, and mutates one section.
    The child displaces the worst member, if it is better.
    """
    rng = random.Random(seed)
    population = {start: score(start).plagdet}
    for trial in range(trials):
        parents = [
            max(rng.choices(list(population), k=2), key=population.__getitem__) for _ in "ab"
        ]
        sections = {name: getattr(rng.choice(parents), name) for name in _SECTIONS}
        (mutant,) = rng.choices(_SECTIONS, [len(fields(part)) for part in sections.values()])
        child = Parameters(**sections | {mutant: _mutated(sections[mutant], rng)})
        plagdet = score(child).plagdet
        # An equal score means a change with no effect here, which could do harm elsewhere.
        if plagdet not in population.values():
            population[child] = plagdet
        if len(population) > _POPULATION:
            del population[min(population, key=population.__getitem__)]
        progress("Searching", trial + 1, trials)
    return max(population, key=population.__getitem__)


def _mutated(section: S, rng: random.Random) -> S:
    changes = {}
    genes = rng.sample(list(section.ranges().items()), rng.randint(1, _MOST_MUTATIONS))
    for name, (low, high) in genes:
        value = rng.gauss(getattr(section, name), rng.choice(_STEPS) * (high - low))
        changes[name] = min(max(round(value, 2), low), high)
    return replace(section, **changes)
