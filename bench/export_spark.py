"""Times rule.sql on data.parquet, for export.ts."""

import json
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[*]").config("spark.ui.enabled", "false").getOrCreate()
spark.read.parquet("data.parquet").createOrReplaceTempView("data")
query = Path("rule.sql").read_text(encoding="utf-8")
seconds = []
for _ in range(int(sys.argv[1])):
    start = time.perf_counter()
    spark.sql(query).write.parquet("spark.parquet", mode="overwrite")
    seconds.append(time.perf_counter() - start)
even = spark.read.parquet("spark.parquet").where("prediction = 'even'").count()
print(json.dumps({"version": spark.version, "seconds": seconds, "even": even}))
