"""What scikit-learn gets on rows with several tags."""

import numpy as np
from features import Matrix, TextFeatures, topics_in
from learning import middles
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

BATCH = 10


def micro_f1(texts: list[str], tags: list[list[str]], size: int, budgets: list[int], seeds: list[int]) -> list[float]:
    """Give the F1 at each budget, with the cut and the way of choosing rows that are best in hindsight."""
    features, marks = TextFeatures(), MultiLabelBinarizer().fit_transform(tags)
    pool, test, truth = features.fit_transform(texts[:size]), features.transform(texts[size:]), marks[size:]

    def chances(asked: list[int], rows: Matrix) -> Matrix:
        each = LogisticRegression(C=10, class_weight="balanced", solver="liblinear")
        return OneVsRestClassifier(each).fit(pool[asked], marks[asked]).predict_proba(rows)

    def best_f1(asked: list[int]) -> float:
        found = chances(asked, test)
        calls = (found > cut / 20 for cut in range(1, 19))
        return max(200 * truth[called].sum() / (called.sum() + truth.sum()) for called in calls)

    def doubtful(seed: int) -> list[int]:
        asked = middles(topics_in(pool), seed, BATCH)
        while len(asked) < budgets[-1]:
            sureness = np.abs(chances(asked, pool) - 0.5).min(axis=1)
            sureness[asked] = np.inf
            asked += sureness.argsort()[:BATCH].tolist()
        return asked

    ways = [[doubtful(seed) for seed in seeds], [np.random.default_rng(seed).permutation(size) for seed in seeds]]
    return [max(np.mean([best_f1(order[:budget]) for order in orders]) for orders in ways) for budget in budgets]
