import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import WORDS, tickets
from joblib.externals.loky import get_reusable_executor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

import fewlabel

THREE, TWO = tickets(90), tickets(90, ("billing", "login"))
TEXTS, TOPICS = THREE["message"], THREE["topic"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", ["model", "rule"])
def test_it_passes_scikit_learns_checks(form):
    results = check_estimator(fewlabel.Classifier(form=form), on_fail=None, on_skip=None)
    assert len(results) > 50
    assert [(one["check_name"], one["exception"]) for one in results if one["status"] == "failed"] == []


def test_it_works_under_scoring_calibration_and_a_search_with_two_workers():
    texts, y = TWO["message"], np.array(TWO["topic"])
    assert min(cross_val_score(fewlabel.Classifier(), texts, y, cv=2, scoring="roc_auc")) > 0.99
    assert CalibratedClassifierCV(fewlabel.Classifier(), cv=2).fit(texts, y).score(texts, y) == 1
    search = GridSearchCV(fewlabel.Classifier(), {"form": ["model", "rule"]}, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(texts, y).best_score_ == 1
    get_reusable_executor().shutdown()


def test_the_leading_chance_is_the_models_probability_and_a_large_table_agrees_with_a_small_one(monkeypatch):
    noisy = ["login" if at % 5 == 0 else topic for at, topic in enumerate(TOPICS)]
    df = pd.DataFrame({"message": TEXTS, "size": np.linspace(0, 1, 90, dtype=np.float32)})
    fitted = fewlabel.Classifier().fit(df, noisy)
    chances, applied = fitted.predict_proba(df), fitted.rule_.apply(df, probability=True)
    assert list(fitted.feature_names_in_) == ["message", "size"]
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    np.testing.assert_allclose(chances.max(axis=1), applied["probability"], atol=1e-4)
    assert list(fitted.classes_[chances.argmax(axis=1)]) == list(applied["prediction"])
    monkeypatch.setattr("fewlabel._predictions.MOST_PIPED_ROWS", 0)
    np.testing.assert_array_equal(fitted.predict_proba(df), chances)


def test_described_classes_need_no_label():
    described = {topic: " ".join(words) for topic, words in WORDS.items()}
    assert fewlabel.Classifier(classes=described).fit(TEXTS, [None] * 90).score(TEXTS, TOPICS) == 1


@pytest.mark.parametrize("gap", [None, np.nan, -1])
def test_cross_validation_scores_only_the_labelled_rows(gap):
    y = np.array([topic if at < 18 else gap for at, topic in enumerate(TOPICS)], dtype=object)
    folds = fewlabel.LabelledKFold(2)
    assert min(cross_val_score(fewlabel.Classifier(), TEXTS, y, cv=folds, scoring="accuracy")) > 0.7
    assert sorted(row for _, test in folds.split(TEXTS, y) for row in test) == list(range(18))


def test_minus_one_is_a_class_on_a_scale_or_if_that_is_said_and_is_otherwise_warned_of():
    codes = np.array([list(WORDS).index(topic) for topic in TOPICS])
    with pytest.warns(fewlabel.FewlabelWarning, match="unlabelled=None"):
        fewlabel.Classifier().fit(TEXTS, codes - 1)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for y, options in [(codes - 2, {}), (codes - 1, {"unlabelled": None}), (codes - 1, {"classes": [-1, 0, 1]})]:
            np.testing.assert_array_equal(fewlabel.Classifier(**options).fit(TEXTS, y).predict(TEXTS), y)


FORMS = {
    "tuple": tuple(TEXTS),
    "numpy texts": np.array(TEXTS),
    "one column": np.array(TEXTS, dtype=object)[:, None],
    "bytes": [text.encode() for text in TEXTS],
    "numpy bytes": np.array([text.encode() for text in TEXTS]),
    "lone surrogates and NUL": [f"\ud83d \0 {text}" for text in TEXTS],
    "a number among texts": pd.DataFrame(
        {"message": pd.Series([*TEXTS[:-1], TEXTS[-1]], dtype=object), "n": ["a", 4] * 45}
    ),
    "named series": pd.Series(TEXTS, name="body"),
    "polars series": pl.Series("body", TEXTS),
    "dicts": [{"message": text} for text in TEXTS],
    "rows": [[text, at % 2] for at, text in enumerate(TEXTS)],
    "masked": np.ma.masked_equal([[list(WORDS).index(topic), at % 2] for at, topic in enumerate(TOPICS)], 1),
}


@pytest.mark.parametrize("X", FORMS.values(), ids=FORMS)
def test_each_form_of_x_is_read(X):
    assert fewlabel.Classifier().fit(X, TOPICS).score(X, TOPICS) > 0.95


@pytest.mark.parametrize(
    "labels",
    [(" a", "a", "a "), ("Spam", "spam", "NA"), (b"x", b"y", b"z"), (0.5, 1.0, 1.5), (1, "1", "one"),
     tuple(pd.date_range("2020", periods=3).date)],
    ids=str,
)  # fmt: skip
def test_labels_come_back_as_they_went_in(labels):
    y = [labels[list(WORDS).index(topic)] for topic in TOPICS]
    fitted = fewlabel.Classifier().fit(TEXTS, y)
    assert list(fitted.predict(TEXTS)) == y


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ("one text", ["a"], "list of texts"),
        ([[1, 2], [3]], ["a", "b"], "differ in length"),
        (np.arange(90.0), TOPICS, "Reshape"),
        (TEXTS, TOPICS[1:], "90 rows and y has 89"),
        (TEXTS, np.linspace(0, 1, 90), "continuous"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(X, y, message):
    with pytest.raises(ValueError, match=message):
        fewlabel.Classifier().fit(X, y)


def test_columns_go_by_name_in_a_frame_and_by_place_in_an_array():
    df = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 2)), columns=["a", "b"])
    fitted = fewlabel.Classifier().fit(df, df["a"] > 0)
    for same in (df[["b", "a"]], df.to_numpy()):
        np.testing.assert_array_equal(fitted.predict(same), fitted.predict(df))
    with pytest.raises(ValueError, match="3 features"):
        fitted.predict(np.zeros((4, 3)))
