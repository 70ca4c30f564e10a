import datetime
import decimal
import json
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import tickets

import fewlabel

TWO = tickets(60, ("billing", "login"))
IS_LOGIN = np.array(TWO["topic"]) == "login"
CODES = IS_LOGIN.astype(int)


def either(one, other):
    return [other if code else one for code in CODES]


ODD = {
    "interval": pd.cut(CODES, 2),
    "period": pd.period_range("2020-01", periods=2, freq="M")[CODES],
    "zoned": pd.date_range("2020", periods=2, tz="Asia/Tokyo")[CODES],
    "half": CODES.astype(np.float16),
    "complex": CODES + 1j,
    "sparse": pd.arrays.SparseArray(CODES),
    "huge": either(10**30, 5),
    "bytes": either(b"\xff", b"ok"),
    "surrogate": pd.Series(either("\ud83d", "ok"), dtype=object),
    "dicts": either({}, {"a": {}}),
    "mixed lists": either([1, "a"], []),
    "sets": either(frozenset(), frozenset("a")),
    "decimal": either(decimal.Decimal("Infinity"), decimal.Decimal("1.5")),
    "uuid": either(uuid.UUID(int=1), uuid.UUID(int=2)),
    "time": either(datetime.time(9), datetime.time(17)),
    "offset": either(pd.DateOffset(months=1), pd.DateOffset(months=2)),
    "big-endian": CODES.astype(">i4"),
}


@pytest.mark.parametrize("name", ODD)
def test_an_odd_column_works_as_a_category_and_does_not_matter_when_unread(name):
    df = pd.DataFrame({**TWO, "odd": ODD[name]})
    assert list(fewlabel.learn(df, categories="odd", label="topic").rule.predict(df)) == TWO["topic"]
    assert fewlabel.count(df, source=lambda row: row["topic"], budget=3).labels_used == 3


def test_a_duration_is_read_in_seconds_whatever_its_unit_and_a_period_by_its_name():
    seconds = 10 + 100 * CODES + np.arange(60)
    df = pd.DataFrame({"wait": pd.to_timedelta(seconds, unit="s").as_unit("ns"), "month": ODD["period"], "y": IS_LOGIN})
    rule = fewlabel.learn(df, score="wait", label="y").rule
    in_polars = pl.DataFrame({"wait": [datetime.timedelta(seconds=int(one)) for one in seconds]})
    for same in (df.astype({"wait": "timedelta64[s]"}), pd.DataFrame({"wait": seconds}), in_polars):
        assert list(rule.predict(same)) == list(IS_LOGIN)
    by_month = fewlabel.learn(df, categories="month", label="y").rule
    assert list(by_month.predict(pd.DataFrame({"month": ["2020-01", "2020-02"]}))) == [False, True]


def test_labels_with_spaces_round_them_come_back_so(library):
    y = [f" {topic}" for topic in TWO["topic"]]
    df = library.DataFrame({**TWO, "y": y})
    assert list(fewlabel.learn(df, text="message", label="y").rule.predict(df)) == y
    for source in ("y", lambda row: row["y"]):
        assert list(fewlabel.label(df, text="message", source=source, accuracy=0.8).table["prediction"]) == y


def test_a_few_rows_are_predicted_as_a_file_of_them_is():
    cells = {"single": np.float32([0.7, 0.1] * 30), "whole": [2**60 + 1, 3] * 30, "flag": [True, None] * 30}
    df = pd.DataFrame({**cells, "y": ["a", "b"] * 30})
    for inputs in [{"categories": name} for name in cells] + [{"score": "single"}]:
        rule = fewlabel.learn(df, label="y", **inputs).rule
        assert list(rule.predict(df)) == list(rule.apply(df)["prediction"]) == list(df["y"])


@pytest.mark.parametrize(
    "values",
    [
        ["0.7", "2024-02-29T10:00:00.000000001", "2024-02-29T10:00:00.5Z"],
        ["0.699999988079071", "2024-02-29T10:00:00.000000001Z", "2024-02-29T10:00:00.500Z"],
    ],
)
def test_times_and_float32_match_a_rule_from_any_table_and_its_export(values):
    df = pd.DataFrame(
        {
            "size": np.float32([0.7, 0.8, 0.8, 0.8]),
            "seen": pd.to_datetime([None, "2024-02-29 10:00:00.000000001", None, "2024-02-29 10:00:00.000000002"]),
            "sent": pd.to_datetime([None, None, "2024-02-29 19:00:00.5", None]).tz_localize("Asia/Tokyo"),
        }
    )
    tokens = [{"column": column, "value": value, "points": 2} for column, value in zip(df, values, strict=True)]
    classes = [{"name": "no", "start": 1, "tokens": []}, {"name": "yes", "start": 0, "tokens": tokens}]
    fields = {"format": 1, "kind": "tokens", "tokeniser": 1, "combine": "sum", "text": [], "categories": list(df)}
    rule = fewlabel.Rule(json.dumps({**fields, "classes": classes}))
    expected, module = ["yes", "yes", "yes", "no"], {}
    assert list(rule.predict(df)) == expected
    assert list(rule.predict(df.assign(seen=None, sent=None))) == ["yes", "no", "no", "no"]
    exec(rule.export("python"), module)
    arrays = {name: column.to_numpy() for name, column in df.assign(sent=df["sent"].dt.tz_convert(None)).items()}
    as_numpy = [{name: cells[at] for name, cells in arrays.items()} for at in range(len(df))]
    for rows in (df.to_dict("records"), as_numpy):
        assert [module["predict"](row) for row in rows] == expected
