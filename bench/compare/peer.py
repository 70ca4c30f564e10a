"""The scikit-learn peer of `bench:compare`. It reads a task as JSON, and prints its mean test error at each budget."""

import json
import sys

import numpy as np
from scipy.sparse import hstack
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

task = json.load(sys.stdin)
texts, labels, size, budgets = task["texts"], np.array(task["labels"]), task["poolSize"], task["budgets"]

words = TfidfVectorizer(binary=True, token_pattern=r"\w+").fit(texts[:size]).transform(texts)
topics = normalize(TruncatedSVD(50, random_state=0).fit(words[:size]).transform(words))
features = hstack([words, topics], format="csr")
pool, test = features[:size], features[size:]


def errors_of(seed):
    """It asks about the middles of eight clusters, and then always about the row with the least margin."""
    distances = KMeans(8, n_init=1, random_state=seed).fit_transform(topics[:size])
    asked = list(dict.fromkeys(distances.argmin(axis=0)))
    spare = iter(np.random.default_rng(seed).permutation(size))
    while len(set(labels[asked])) < 2:
        asked = list(dict.fromkeys([*asked, next(spare)]))
    errors = []
    while len(errors) < len(budgets):
        model = LogisticRegression(C=10, class_weight="balanced", max_iter=50).fit(pool[asked], labels[asked])
        if len(asked) >= budgets[len(errors)]:
            errors.append(1 - model.score(test, labels[size:]))
        second, first = np.sort(model.predict_proba(pool), axis=1)[:, -2:].T
        margins = first - second
        margins[asked] = np.inf
        asked.append(margins.argmin())
    return errors


print(json.dumps(np.mean([errors_of(seed) for seed in range(task["runs"])], axis=0).tolist()))
