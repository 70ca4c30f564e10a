"""Whole jobs from file to file, for timing. Each function gives its process's peak memory in MiB."""

import os
import pickle
import resource
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd


def peak() -> int:
    """Give the most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def learn(path: str) -> int:
    """Learn from the given labels, and save the pipeline beside the table."""
    table = pd.read_csv(path, dtype={"given": str})
    known = table.given.notna().to_numpy()
    if "text" in table:
        from features import TextFeatures, text_model

        features = TextFeatures()
        saved = features, text_model().fit(features.fit_transform(table.text)[known], table.given[known])
    else:
        from sklearn.ensemble import RandomForestClassifier

        saved = (
            None,
            RandomForestClassifier(60, random_state=0).fit(table.drop(columns="given")[known], table.given[known]),
        )
    Path(f"{path}.pickle").write_bytes(pickle.dumps(saved))
    return peak()


def apply(path: str) -> int:
    """Write the table with that pipeline's predictions."""
    table = pd.read_csv(path, dtype={"given": str})
    features, model = pickle.loads(Path(f"{path}.pickle").read_bytes())
    table["prediction"] = model.predict(features.transform(table.text) if features else table.drop(columns="given"))
    table.to_csv(os.devnull, index=False)
    return peak()


def ask(path: str, budget: int) -> int:
    """Choose questions one at a time."""
    from features import TextFeatures, text_model, topics_in
    from learning import middles, questions

    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    pool = TextFeatures().fit_transform(table.text)
    questions(text_model, pool, pd.factorize(table.label)[0], middles(topics_in(pool), 0), budget, 0, 1)
    return peak()


def match(path: str) -> int:
    """Find the duplicates in a table with Splink."""
    from matching import frame_of, splink_links

    links = splink_links([frame_of(pd.read_csv(path, dtype=str, keep_default_na=False))])
    links[links.score > 0].to_csv(os.devnull, index=False)
    return peak()


def classifiers(texts: list[str], labels: list[str]) -> list[list[float]]:
    """Give the median seconds of `fit` on half of the rows and of `predict` on the rest, for fewlabel and scikit-learn."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    from fewlabel import Classifier

    def seconds(work: Callable[..., Any], *arguments: Any) -> float:
        times = []
        for _ in range(5):
            start = time.perf_counter()
            work(*arguments)
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    half, models = len(texts) // 2, [Classifier(), make_pipeline(TfidfVectorizer(), LogisticRegression(C=10))]
    fitting = [seconds(model.fit, texts[:half], labels[:half]) for model in models]
    return [fitting, [seconds(model.predict, texts[half:]) for model in models]]
