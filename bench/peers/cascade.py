"""The labels that BARGAIN takes for a whole table. It keeps a model's confident calls, and asks about the other rows."""

from typing import Any

import numpy as np
from BARGAIN import BARGAIN_A, Oracle, Proxy
from features import Matrix, TextFeatures, text_model

TRAINING_SIZES = (100, 200, 400, 800, 1600)


def cost(guesses: Matrix, confidences: Matrix, labels: Matrix, target: float, seed: int) -> int:
    """Count the rows that the cascade asks about, at 95% confidence."""

    class Guesser(Proxy):
        def proxy_func(self, row: int) -> tuple[Any, float]:
            return guesses[row], confidences[row]

    class Person(Oracle):
        def oracle_func(self, row: int, guess: Any) -> tuple[bool, Any]:
            return guess == labels[row], labels[row]

    quietly = {"verbose": False, "max_workers": 1}
    cascade = BARGAIN_A(Guesser(**quietly), Person(**quietly), target=target, delta=0.05, verbose=False, seed=seed)
    return sum(cascade.process(list(range(len(labels))), return_oracle_usage=True)[1])


def with_guesses(rows: list[dict[str, str]], target: float, seeds: list[int]) -> float:
    """Give the mean cost of mending the table's own guesses."""
    guesses, confidences, labels = (np.array([row[name] for row in rows]) for name in ("guess", "confidence", "label"))
    return np.mean([cost(guesses, confidences.astype(float), labels, target, seed) for seed in seeds])


def with_model(rows: list[dict[str, str]], target: float, seeds: list[int]) -> float:
    """Give the mean cost when the guesses come from a model of random rows, whose number is the best in hindsight."""
    features = TextFeatures().fit_transform([row["text"] for row in rows])
    labels = np.array([row["label"] for row in rows])

    def total(size: int, seed: int) -> int:
        known, rest = np.split(np.random.default_rng(seed).permutation(len(rows)), [size])
        model = text_model().fit(features[known], labels[known])
        # The labelled rows are right, so the others may hold all the errors that the target allows.
        eased = 1 - (1 - target) * len(rows) / len(rest)
        confidences = model.predict_proba(features[rest]).max(axis=1)
        return size + cost(model.predict(features[rest]), confidences, labels[rest], eased, seed)

    return min(np.mean([total(size, seed) for seed in seeds]) for size in TRAINING_SIZES)
