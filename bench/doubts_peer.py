"""cleanlab on the tables that bench:doubts saves, over five-fold logistic regression on TF-IDF and 50 LSA features.

usage: python doubts_peer.py FILE.json...    (needs cleanlab and scikit-learn)
"""

import sys

import numpy as np
import pandas as pd
import scipy.sparse as sp
from cleanlab.rank import get_label_quality_scores
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize

found = {}
for path in sys.argv[1:]:
    table = pd.read_json(path, dtype=str)
    tfidf = TfidfVectorizer(token_pattern=r"[^\W_]+", binary=True).fit_transform(table.text)
    x = sp.hstack([tfidf, normalize(TruncatedSVD(50, random_state=0).fit_transform(tfidf))]).tocsr()
    known = np.flatnonzero(table.given != "")
    y, flipped = pd.factorize(table.given[known])[0], (table.given != table.truth).to_numpy()[known]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    chances = cross_val_predict(LogisticRegression(C=10, max_iter=200), x[known], y, cv=folds, method="predict_proba")
    for method in ("self_confidence", "normalized_margin"):
        worst = np.argsort(get_label_quality_scores(y, chances, method=method))[: flipped.sum()]
        found.setdefault(method, []).append(flipped[worst].sum())
print({method: float(np.mean(counts)) for method, counts in found.items()})
