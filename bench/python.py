"""Times the Python package beside the command line, on a table with the columns text, label and given.

Run it with the Python of an environment that has the package: python bench/python.py TABLE.csv
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import fewlabel

CLI = Path(__file__).resolve().parent.parent / "dist/cli.js"
TABLE = Path(sys.argv[1]).resolve()


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(name, in_python, *words):
    """The two take turns, since the machine's speed drifts."""
    command = ["node", CLI, *words]
    times = [(seconds(in_python), seconds(lambda: subprocess.run(command, capture_output=True, check=True))) for _ in range(3)]
    python, command_line = map(statistics.median, zip(*times))
    print(f"{name}: {python:.1f} s from Python, {command_line:.1f} s on the command line, {python / command_line:.2f} times")


os.chdir(tempfile.mkdtemp())
df = pd.read_csv(TABLE)
compare("learn", lambda: fewlabel.learn(df, text="text", label="given"), "learn", TABLE, "--text", "text", "--label", "given")
rule = fewlabel.load("rule.json")
compare("predict", lambda: rule.predict(df), "apply", "rule.json", TABLE, "--out", "predicted.csv")

# An audit learns nothing, so the difference is what it costs to call a function for a row.
some = df.head(20_000)
column, function = (
    min(seconds(lambda: fewlabel.audit(rule, some, source=source, budget=3000, journal=tempfile.mktemp(dir="."))) for _ in range(3))
    for source in ("label", lambda row: row["label"])
)
print(f"a function as the source: {1000 * (function - column) / 3000:.2f} ms a row more than a column")
