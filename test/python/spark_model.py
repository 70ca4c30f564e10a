"""Runs the Python guide's pandas UDF in a local Spark, and holds it to the model's own predictions."""

import random
import re
from pathlib import Path

import pandas as pd
from pyspark.sql import SparkSession

import fewlabel

GUIDE = Path(__file__).resolve().parents[2] / "docs/guides/python.md"
WORDS = {"billing": ["invoice", "refund", "card"], "login": ["password", "locked", "reset"]}

draw = random.Random(0)
topics = draw.choices(list(WORDS), k=30_000)
messages = [None if at % 1000 == 7 else f"{draw.choice(WORDS[topic])} {at}" for at, topic in enumerate(topics)]
table = pd.DataFrame({"key": range(len(topics)), "message": messages})
learned = fewlabel.learn(table[:200].assign(y=topics[:200]), text="message", label="y", form="model", out="model.json")

spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
tickets = spark.createDataFrame(list(enumerate(messages)), "key int, message string").repartition(4)
(example,) = re.findall(r"^```py\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.M | re.S)
exec(example)
found = [row.topic for row in globals()["tagged"].orderBy("key").collect()]
assert found == list(learned.rule.predict(table)), "Spark and the model differ."
assert sum(one == topic for one, topic in zip(found, topics)) > 0.99 * len(topics)
print(f"The model gives the same {len(found):,} labels in Spark.")
