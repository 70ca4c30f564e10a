import datetime
import decimal
import pickle

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import command_line, files, tickets, topic_of
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fewlabel

TWO = tickets(120, ("billing", "login"))
ORDERED = pd.CategoricalDtype(["unused", "low ", "high"], ordered=True)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [((7, -2), "int8"), ((0, 1), "Int64"), ((True, False), "bool"), ((0.5, 2.0), "float64"), (("1", "2"), "object"),
     (("low ", "high"), ORDERED), ((10, 20), "category")],
)  # fmt: skip
def test_pandas_labels_keep_their_type_and_a_repeated_index(values, dtype):
    df = pd.DataFrame(TWO, index=np.random.default_rng(0).integers(0, 30, 120))
    df["y"] = pd.Series([values[topic == "login"] for topic in df["topic"]], index=df.index, dtype=dtype)
    predicted = fewlabel.learn(df, text="message", label="y").rule.predict(df)
    pd.testing.assert_series_equal(predicted, df["y"].rename("prediction"))


@pytest.mark.parametrize(
    ("values", "dtype"), [((7, 2), pl.UInt8), ((True, False), pl.Boolean), (("b", "a"), pl.Enum(["b", "c", "a"]))]
)
def test_polars_labels_keep_their_type(values, dtype):
    truth = pl.Series("prediction", [values[topic == "login"] for topic in TWO["topic"]], dtype=dtype)
    df = pl.DataFrame(TWO).with_columns(y=pl.when(pl.col("key") < 30).then(truth))
    polars.testing.assert_series_equal(fewlabel.learn(df, text="message", label="y").rule.predict(df), truth)


def test_every_kind_of_gap_is_blank_and_other_columns_come_back_untouched():
    df = pd.DataFrame(TWO).sample(frac=1, random_state=1).set_index("key")
    df["seen"] = pd.Series([None, np.nan, pd.NA] * 40, index=df.index, dtype=object)
    df["when"] = pd.Timestamp("2020-01-01", tz="Asia/Tokyo")
    df["note"] = df["seen"]
    df[7] = [object(), 1.5, "mixed"] * 40
    before, rows = df.copy(), []
    result = fewlabel.label(
        df,
        text="message",
        label="seen",
        id="key",
        accuracy=0.8,
        source=lambda row: rows.append(row) or topic_of(row) == "login",
    )
    pd.testing.assert_frame_equal(df, before)
    pd.testing.assert_frame_equal(result.table.iloc[:, :6], before)
    pd.testing.assert_series_equal(result.table["prediction"], (df["topic"] == "login").rename("prediction"))
    assert {row["note"] for row in rows} == {None}
    assert all(df.loc[row["key"], "message"] == row["message"] for row in rows)


def test_a_second_run_that_asks_nothing_still_gives_integers_and_a_blank_stays_blank():
    df = pd.DataFrame(TWO)

    def is_login(row):
        return int(topic_of(row) == "login")

    first = fewlabel.ask(df, text="message", source=is_login, budget=8)
    rule = fewlabel.ask(df, text="message", source=is_login, budget=8, journal=first.journal).rule
    predicted = rule.predict(pd.DataFrame({"message": ["password reset", None]}), abstain=True)
    pd.testing.assert_series_equal(predicted, pd.Series([1, None], dtype="Int64", name="prediction"))


def test_the_classifier_learns_from_a_few_labels_and_survives_clone_and_pickle():
    truth = np.array([topic == "login" for topic in TWO["topic"]], dtype=int)
    fitted = clone(fewlabel.Classifier(form="rule")).fit(TWO["message"], np.where(np.arange(120) < 8, truth, -1))
    assert fitted.classes_.tolist() == [0, 1]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(TWO["message"]), truth, strict=True)
    assert files() == []


def test_the_classifier_works_in_a_pipeline_and_in_cross_validation():
    df = pd.DataFrame(TWO)
    assert cross_val_score(fewlabel.Classifier(text="message"), df, df["topic"], cv=2).tolist() == [1, 1]
    signs = np.tile([-1, 1], 60)
    numbers = np.random.default_rng(0).normal(size=(120, 3)) + 3 * signs[:, None]
    assert min(cross_val_score(make_pipeline(StandardScaler(), fewlabel.Classifier()), numbers, signs, cv=2)) > 0.95


AWKWARD = {
    "small": pa.array([1, None], pa.uint8()),
    "huge": pa.array([2**64 - 1, 0], pa.uint64()),
    "single": pa.array([0.1, None], pa.float32()),
    "money": pa.array([decimal.Decimal("12345678901234567890.12"), None], pa.decimal128(30, 2)),
    "zoned": pa.array([1_600_000_000_123_456_789, None], pa.timestamp("ns", "Asia/Tokyo")),
    "day": pa.array([datetime.date(1999, 12, 31), None]),
    "span": pa.array([5, None], pa.duration("ms")),
    "kind": pa.array(["b", "a"]).dictionary_encode(),
    "long": pa.array(["", None], pa.large_string()),
    "bytes": pa.array([b"\xff\x00", None]),
    "lists": pa.array([[[1], []], None], pa.list_(pa.list_(pa.int16()))),
    "vector": pa.array([[1.5, 2.5], [0, 1]], pa.list_(pa.float32(), 2)),
    "record": pa.array([{"a": 1, "b": None}, None], pa.struct([("a", pa.int32()), ("b", pa.string())])),
    "pairs": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int8())),
}


def test_parquet_output_keeps_every_type_as_pyarrow_and_duckdb_read_it():
    table = pa.table({**TWO, **{name: column.take([0, 1] * 60) for name, column in AWKWARD.items()}})
    pq.write_table(table, "in.parquet", row_group_size=50, compression="zstd")
    stored = pq.read_table("in.parquet")
    command_line("label in.parquet --text message --answers-from topic --accuracy 0.8 --out labelled.parquet")
    command_line("apply rule.json in.parquet --margin --out applied.parquet")
    command_line("sample in.parquet --sample 40 --out sample.parquet")
    describe = lambda path: duckdb.sql(f"DESCRIBE FROM '{path}'").fetchall()  # noqa: E731
    for path in ["labelled.parquet", "applied.parquet", "sample.parquet"]:
        written = pq.read_table(path)
        own = written.select(stored.column_names)
        assert own.schema == stored.schema
        assert own.combine_chunks().equals(stored.take(written["key"]).combine_chunks())
        assert describe(path)[: stored.num_columns] == describe("in.parquet")
    assert pq.read_table("applied.parquet")["prediction"].to_pylist() == TWO["topic"]
    assert duckdb.sql("SELECT count(*), typeof(min(probability)) FROM 'labelled.parquet'").fetchall() == [
        (120, "DOUBLE")
    ]


def test_parquet_output_keeps_a_pandas_index():
    df = pd.DataFrame(TWO).drop(columns="key").set_axis(pd.RangeIndex(100, 340, 2, name="id"))
    df.to_parquet("in.parquet")
    command_line("label in.parquet --text message --answers-from topic --id id --accuracy 0.8 --out out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet").iloc[:, :2], df)
