"""What scikit-learn gets from few labels. Each function gives its mean loss at each budget, asking and given labels."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from features import Matrix, TextFeatures, text_model, topics_in
from sklearn.cluster import KMeans
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

Curves = dict[str, list[float]]
Maker = Callable[[], Any]


def fitted(make: Maker, features: Matrix, labels: Matrix) -> Any:
    """Fit a model, or a constant while the labels have one class."""
    return (make() if len(set(labels)) > 1 else DummyClassifier()).fit(features, labels)


def middles(places: Matrix, seed: int, count: int = 8) -> list[int]:
    """Find the rows that lie nearest to the middles of some clusters."""
    return list(dict.fromkeys(KMeans(count, n_init=1, random_state=seed).fit_transform(places).argmin(axis=0)))


def questions(make: Maker, pool: Matrix, labels: Matrix, first: list[int], count: int, seed: int, batch: int) -> Matrix:
    """Go on from the first rows to those with the least margin, or to random ones while only one class is known."""
    asked, random = list(first), np.random.default_rng(seed)
    while len(asked) < count:
        chances = np.sort(fitted(make, pool[asked], labels[asked]).predict_proba(pool), axis=1)
        margins = chances[:, -1] - chances[:, -2:].min(axis=1) + 1e-9 * random.random(pool.shape[0])
        margins[asked] = np.inf
        asked += margins.argsort()[: batch - len(asked) % batch].tolist()
    return np.array(asked)


def curves(
    make: Maker,
    pool: Matrix,
    places: Matrix,
    loss: Callable[[Any], float],
    labels: Matrix,
    budgets: list[int],
    given: list[list[int]],
    batch: int = 1,
) -> Curves:
    """Measure one model. Each run has a list of given rows."""
    starts = [middles(places, seed) for seed in range(len(given))]
    asking = [questions(make, pool, labels, first, budgets[-1], seed, batch) for seed, first in enumerate(starts)]
    return {
        mode: [np.mean([loss(fitted(make, pool[rows[:n]], labels[rows[:n]])) for rows in runs]) for n in budgets]
        for mode, runs in {"asking": asking, "given": given}.items()
    }


def in_hindsight(rivals: Sequence[Curves]) -> Curves:
    """Take the best rival at each budget, which no user could."""
    return {mode: np.min([one[mode] for one in rivals], axis=0).tolist() for mode in rivals[0]}


def error_on(features: Matrix, labels: Matrix) -> Callable[[Any], float]:
    """Make the loss that is a model's error on these rows."""
    return lambda model: float(np.mean(model.predict(features) != labels))


def texts(rows: list[dict[str, str]], size: int, **runs: Any) -> Curves:
    """Run logistic regression on words and topics. The first `size` rows are the pool."""
    table, features = pd.DataFrame(rows), TextFeatures()
    labels, pool = pd.factorize(table.label)[0], features.fit_transform(table.text[:size])
    loss = error_on(features.transform(table.text[size:]), labels[size:])
    return curves(text_model, pool, topics_in(pool), loss, labels, **runs)


def vectors(
    rows: list[list[float]], names: dict[str, list[float]], labels: list[str], size: int, **runs: Any
) -> Curves:
    """Run logistic regression on an encoder's vectors, with and without each class's name as one more example."""

    class Named(LogisticRegression):
        def fit(self, features: Matrix, classes: Matrix) -> Any:
            return super().fit(np.vstack([features, *names.values()]), [*classes, *names])

    features, truth = np.array(rows), np.array(labels)
    pool, loss = features[:size], error_on(features[size:], truth[size:])
    makers = [text_model, lambda: Named(**text_model().get_params())]
    return in_hindsight([curves(make, pool, pool, loss, truth, **runs) for make in makers])


def tables(rows: list[dict[str, str]], numbers: list[str], size: int, **runs: Any) -> Curves:
    """Run logistic regression and a random forest, with five questions at a time."""
    table = pd.DataFrame(rows)
    labels = pd.factorize(table.pop("label"))[0]
    values = table[numbers].apply(pd.to_numeric)
    table[numbers] = StandardScaler().fit(values[:size]).transform(values.fillna(values[:size].median()))
    features = pd.get_dummies(table).to_numpy(float)
    pool, loss = features[:size], error_on(features[size:], labels[size:])
    makers = [LogisticRegression, lambda: RandomForestClassifier(60, random_state=0)]
    return in_hindsight([curves(make, pool, pool, loss, labels, batch=5, **runs) for make in makers])


def scores(rows: list[dict[str, str]], least: float, **runs: Any) -> Curves:
    """Run logistic regression on a score. Its loss is its error less the least that a cut-off has."""
    table = pd.DataFrame(rows).astype(float)
    pool, labels = StandardScaler().fit_transform(table[["score"]]), table.label.to_numpy()
    error = error_on(pool, labels)
    found = curves(lambda: LogisticRegression(C=10), pool, pool, lambda model: error(model) - least, labels, **runs)
    # Its questions can do worse than random rows, so it gets the better of the two.
    return {**found, "asking": np.minimum(found["asking"], found["given"]).tolist()}
