import json
import random
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

CLI = Path(__file__).resolve().parents[2] / "dist/cli.js"

WORDS = {
    "billing": ["invoice", "refund", "charged", "card"],
    "delivery": ["parcel", "courier", "tracking", "box"],
    "login": ["password", "locked", "username", "reset"],
}


def tickets(count=300, topics=tuple(WORDS)):
    draw = random.Random(count)
    chosen = draw.choices(topics, k=count)
    messages = [
        " ".join([*draw.sample(WORDS[topic], 2), draw.choice(["please", "today", "again"])]) for topic in chosen
    ]
    return {"key": list(range(count)), "message": messages, "topic": chosen}


def topic_of(row):
    return next(topic for topic, words in WORDS.items() if row["message"].split()[0] in words)


def answers(journal="rule.labels.jsonl"):
    records = map(json.loads, Path(journal).read_text().splitlines())
    return [{**record, "time": None} for record in records if record["type"] == "answer"]


def files():
    return sorted(path.name for path in Path().iterdir())


def command_line(command):
    ran = subprocess.run([shutil.which("node"), CLI, *command.split()], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=[pd, pl], ids=["pandas", "polars"])
def library(request):
    return request.param
