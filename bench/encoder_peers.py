"""What people do today with an encoder and few labels, by the protocol of docs/benchmarks.md.

usage: python encoder_peers.py logistic VECTORS_DIR TASK.csv...    (scikit-learn and pandas; bench:vectors writes VECTORS_DIR)
       python encoder_peers.py setfit MODEL TASK.csv...            (setfit too; 50 given labels)
"""

import contextlib
import json
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

BUDGETS, RUNS, STRIDE = (25, 50, 100, 200), 5, 200


def fitted(x, y):
    return LogisticRegression(C=10, class_weight="balanced", max_iter=50).fit(x, y)


def logistic(folder, name, table, pool):
    x = np.fromfile(Path(folder) / f"{name}.f32", dtype="float32").reshape(len(table), -1)
    y = pd.factorize(table.label)[0]

    def error(rows):
        guess = fitted(x[rows], y[rows]).predict(x[pool:]) if len(set(y[rows])) > 1 else y[rows[0]]
        return np.mean(guess != y[pool:])

    def questions(run):
        rng = np.random.default_rng(run)
        rows = list(dict.fromkeys(KMeans(8, n_init=1, random_state=run).fit_transform(x[:pool]).argmin(0)))
        while len(rows) < BUDGETS[-1]:
            lead = rng.random(pool) * 1e-9
            if len(set(y[rows])) > 1:
                chances = np.sort(fitted(x[rows], y[rows]).predict_proba(x[:pool]), axis=1)
                lead += chances[:, -1] - chances[:, -2]
            lead[rows] = np.inf
            rows.append(lead.argmin())
        return rows

    orders = {
        "active": [questions(run) for run in range(RUNS)],
        "passive": [(run * STRIDE + np.arange(BUDGETS[-1])) % pool for run in range(RUNS)],
    }
    return {
        mode: {"encoder-logistic": [round(np.mean([error(rows[:n]) for rows in runs]), 5) for n in BUDGETS]}
        for mode, runs in orders.items()
    }


def setfit(model_name, _, table, pool):
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    errors = []
    for run in range(RUNS):
        given = table.iloc[(run * STRIDE + np.arange(50)) % pool]
        model = SetFitModel.from_pretrained(model_name)
        # 20 pairs of each kind for each label, as in the SetFit paper.
        settings = TrainingArguments(
            tempfile.mkdtemp(), num_iterations=20, seed=run, save_strategy="no", report_to="none", show_progress_bar=False
        )
        Trainer(model=model, args=settings, train_dataset=Dataset.from_pandas(given)).train()
        errors.append(np.mean(np.array(model.predict(list(table.text[pool:]))) != table.label[pool:]))
        print(errors, file=sys.stderr)
    return round(np.mean(errors), 5)


if __name__ == "__main__":
    warnings.filterwarnings("ignore")
    peer, source, *paths = sys.argv[1:]
    results = {}
    for path in map(Path, paths):
        rows = pd.read_csv(path, dtype=str, keep_default_na=False).head(20_000)
        with contextlib.redirect_stdout(sys.stderr):
            results[path.stem] = {"logistic": logistic, "setfit": setfit}[peer](source, path.stem, rows, len(rows) * 3 // 4)
    print(json.dumps({"tokens": results}))
