"""Times the Python classifier beside TF-IDF with logistic regression, on tables with the columns text and label.

Run it with the Python of an environment that has the package: python bench/estimator.py TABLE.csv…
"""

import statistics
import sys
import time
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import fewlabel

ROWS = 1000


def milliseconds(work, estimator):
    start = time.perf_counter()
    work(estimator)
    return 1000 * (time.perf_counter() - start)


def compare(name, work, estimators, turns):
    """The two take turns, since the machine's speed drifts."""
    times = [[milliseconds(work, estimator) for estimator in estimators] for _ in range(turns)]
    ours, theirs = map(statistics.median, zip(*times))
    print(f"  {name:20} {ours:8.2f} ms against {theirs:7.2f}: {ours / theirs:5.2f} times (the first call: {times[0][0]:.0f} ms)")


for path in sys.argv[1:]:
    table = pd.read_csv(path, keep_default_na=False)
    texts, labels = table["text"].tolist(), table["label"].astype(str).tolist()
    later = (texts[ROWS:] * 2)[:ROWS]
    both = fewlabel.Classifier(), make_pipeline(TfidfVectorizer(), LogisticRegression())
    print(Path(path).stem)
    compare("fit", lambda one: one.fit(texts[:ROWS], labels[:ROWS]), both, 7)
    compare("predict, one row", lambda one: one.predict(later[:1]), both, 301)
    compare("predict, 1,000 rows", lambda one: one.predict(later), both, 31)
