import pandas as pd
import polars as pl
import pytest

import fewlabel

WORDS = {"billing": "invoice", "delivery": "parcel", "login": "password"}
SETS = [[tag for place, tag in enumerate(WORDS) if row >> place & 1] for row in range(240)]
TEXTS = [" ".join([*(WORDS[tag] for tag in tags), f"ref{row}"]) for row, tags in enumerate(SETS)]
JOINED = [";".join(tags) for tags in SETS]


def tags_of(row):
    return {tag for tag, word in WORDS.items() if word in row["text"]}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_column_of_lists_teaches_tags(frame):
    table = frame({"text": TEXTS, "given": SETS[:40] + [None] * 200})
    result = fewlabel.learn(table, text="text", label="given", tags=True)
    assert result.labels_used == 40
    assert result.rule.classes == list(WORDS)
    assert list(result.rule.predict(table)) == JOINED
    assert list(result.rule.apply(table)["prediction"]) == JOINED


def test_a_function_gives_a_collection_and_an_empty_one_is_no_tag():
    table = pd.DataFrame({"text": TEXTS})
    result = fewlabel.label(table, text="text", tags=True, source=tags_of, accuracy=0.9)
    assert result.certificate.verdict == "met"
    assert list(result.table["prediction"]) == JOINED
    assert fewlabel.audit(result.rule, table, source=tags_of, f1=0.8).certificate.verdict == "met"
