"""Runs the cases on standard input in a local Spark, with ANSI mode on and off."""

import json
import sys
from datetime import datetime

from pyspark.sql import SparkSession
from pyspark.sql.types import (
    BooleanType,
    DoubleType,
    FloatType,
    IntegerType,
    StringType,
    StructField,
    StructType,
    TimestampNTZType,
    TimestampType,
)

TYPES = {
    "text": (StringType(), str),
    "integer": (IntegerType(), int),
    "double": (DoubleType(), float),
    "float": (FloatType(), float),
    "boolean": (BooleanType(), "true".__eq__),
    "timestamp": (TimestampNTZType(), lambda text: datetime.fromisoformat(text[:-1])),
    # Spark takes and gives an instant as this machine's time, with no zone.
    "instant": (TimestampType(), lambda text: datetime.fromisoformat(text).astimezone().replace(tzinfo=None)),
}


def create_view(spark, case):
    schema = StructType([StructField(name, TYPES[kind][0]) for name, kind in case["columns"]])
    rows = [
        [None if cell is None else TYPES[kind][1](cell) for (_, kind), cell in zip(case["columns"], row)]
        for row in case["rows"]
    ]
    frame = spark.createDataFrame(rows, schema)
    schema_name, _, name = case["view"].rpartition(".")
    create = frame.createOrReplaceGlobalTempView if schema_name else frame.createOrReplaceTempView
    create("`" + name.replace("`", "``") + "`")
    return rows


def fault_of(spark, case):
    rows = create_view(spark, case)
    try:
        result = spark.sql(case["query"])
        found = result.collect()
    except Exception as error:
        return None if "fails" in case and case["fails"] in str(error) else str(error)[:500]
    if "fails" in case:
        return "the query did not fail"
    if result.columns != [name for name, _ in case["columns"]] + [case["column"]]:
        return f"the columns are {result.columns}"
    if len(found) != len(rows):
        return f"{len(found)} rows came of {len(rows)}"
    for row, cells, prediction in zip(found, rows, case["expected"]):
        # As text, since NaN is not equal to itself.
        if repr(list(row)) != repr([*cells, prediction]):
            return f"{list(row)!r} should be {[*cells, prediction]!r}"
    return None


cases = json.load(sys.stdin.buffer)
spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
spark.sparkContext.setLogLevel("OFF")
# Generated code that is too large must fail the test, and not be passed over.
spark.conf.set("spark.sql.codegen.fallback", "false")
# Its clocks go back on the day of one case, so two instants are printed alike there.
spark.conf.set("spark.sql.session.timeZone", "America/New_York")
failures = 0
for ansi in ("true", "false"):
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    for case in cases:
        fault = fault_of(spark, case)
        failures += fault is not None
        print(f"FAIL {case['title']}, ANSI {ansi}: {fault}" if fault else f"ok   {case['title']}, ANSI {ansi}", flush=True)
print(f"Spark {spark.version}: {2 * len(cases) - failures} passed, {failures} failed")
sys.exit(failures > 0)
