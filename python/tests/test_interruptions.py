import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

import pandas as pd
import polars as pl
import psutil
import pytest
from conftest import answers, files, tickets, topic_of

import fewlabel


def engines():
    return [child for child in psutil.Process().children(recursive=True) if "deno" in child.name()]


def wait_for_the_end_of(engine):
    for _ in range(1000):
        with contextlib.suppress(psutil.NoSuchProcess):
            if engine.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.02)
                continue
        return
    pytest.fail("The engine is still running.")


def interrupt():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(10)


def fail():
    raise ZeroDivisionError


def kill_the_engine():
    (engine,) = engines()
    engine.kill()
    wait_for_the_end_of(engine)


@pytest.mark.parametrize(
    ("mishap", "raised", "concurrency"),
    [
        (interrupt, KeyboardInterrupt, 1),
        (fail, ZeroDivisionError, 1),
        (fail, ZeroDivisionError, 4),
        (kill_the_engine, fewlabel.EngineError, 1),
    ],
)
def test_a_mishap_says_how_to_go_on_keeps_the_saved_answers_and_leaves_no_process(mishap, raised, concurrency, capsys):
    df, mishaps, given = pd.DataFrame(tickets()), [mishap, *[None] * 5], []

    def source(row):
        if mishaps and (due := mishaps.pop()):
            due()
        given.append(row["key"])
        return topic_of(row)

    with pytest.raises(raised) as caught:
        fewlabel.ask(df, text="message", source=source, budget=12, concurrency=concurrency)
    assert engines() == []
    said = "".join(traceback.format_exception(caught.value)) + capsys.readouterr().err
    assert said.count('repeat the call with `journal="rule.labels.jsonl"`') == 1
    # A dead engine cannot take the answer that was being worked on, so that row alone is asked twice.
    lost = int(mishap is kill_the_engine)
    assert len(answers()) == len(given) - lost >= 5
    again = fewlabel.ask(
        df, text="message", source=source, budget=12, concurrency=concurrency, journal="rule.labels.jsonl"
    )
    assert again.labels_used == len(given) - lost == len(set(given)) == len(answers()) == 12


@pytest.mark.parametrize("good_answers", [0, 3])
def test_the_engines_own_failure_names_the_journal_only_if_that_has_answers(good_answers):
    labels = iter(["billing"] * good_answers + ["weather"])
    with pytest.raises(fewlabel.EngineError, match='gave "weather"') as caught:
        fewlabel.count(pd.DataFrame(tickets()), source=lambda _: next(labels), classes=["billing", "login"])
    assert "command" not in str(caught.value)
    assert str(caught.value).count('`journal="count.labels.jsonl"`') == len(files()) == (good_answers > 0)


@pytest.mark.parametrize(("text", "raised"), [("message", ZeroDivisionError), ("mesage", fewlabel.InputError)])
def test_a_call_that_fails_before_any_answer_leaves_no_file(text, raised):
    with pytest.raises(raised):
        fewlabel.ask(pd.DataFrame(tickets()), text=text, source=lambda _: fail(), budget=5)
    assert files() == []


def test_an_interrupt_is_heard_while_the_page_waits_for_a_person(monkeypatch):
    def press_ctrl_c_soon(*_):
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        rescue.start()

    # Without this, a call that is deaf would wait for ever.
    rescue, started = threading.Timer(10, kill_the_engine), time.monotonic()
    monkeypatch.setattr("fewlabel._display.Display._show_page", press_ctrl_c_soon)
    with pytest.raises(KeyboardInterrupt):
        fewlabel.ask(pl.DataFrame(tickets()), text="message", source="web")
    rescue.cancel()
    assert time.monotonic() - started < 10
    assert engines() == files() == []


WAITING = """
source = lambda row: print(flush=True) or time.sleep(60)
fewlabel.label(pandas.DataFrame(tickets()), text="message", source=source, accuracy=0.9)
"""

# The engine announces the work that blocks it, and a model of so many classes takes many seconds to learn.
LEARNING = """
fewlabel._display.Display.show = lambda _, kind, text: text == "Learning…" and print(flush=True)
draw = random.Random(0)
texts = [" ".join(f"w{draw.randrange(5000)}" for _ in range(20)) for _ in range(20_000)]
table = pandas.DataFrame({"message": texts, "topic": [f"c{draw.randrange(30)}" for _ in texts]})
fewlabel.learn(table, text="message", label="topic", form="model", out="m.json")
"""


@contextlib.contextmanager
def python_at_work(program):
    Path("temporary").mkdir()
    program = f"import random, time, pandas, fewlabel\nfrom conftest import tickets\n{program}"
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    environment = {**os.environ, "PYTHONPATH": paths, "TMPDIR": os.path.abspath("temporary")}
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment) as python:
        try:
            assert python.stdout.readline()
            (engine,) = engines()
            yield python, engine
        finally:
            python.kill()


@pytest.mark.parametrize("program", [WAITING, LEARNING], ids=["waiting", "learning"])
def test_the_engine_ends_at_once_when_python_is_killed_and_leaves_no_temporary_file(program):
    with python_at_work(program) as (python, engine):
        python.kill()
        killed = time.monotonic()
        wait_for_the_end_of(engine)
    assert time.monotonic() - killed < 1.5
    assert list(Path("temporary").iterdir()) == list(Path().glob("*.json")) == []


@pytest.mark.parametrize("program", [WAITING, LEARNING], ids=["waiting", "learning"])
def test_no_copy_of_the_table_stays_when_both_are_killed(program, monkeypatch):
    with python_at_work(program) as (python, engine):
        # Neither may get the chance to clean up after the other.
        engine.suspend()
        python.kill()
        engine.kill()
    wait_for_the_end_of(engine)
    if sys.platform == "linux":
        assert [path for path in Path("temporary").rglob("*") if not path.is_symlink() and path.is_file()] == []
    monkeypatch.setattr("tempfile.tempdir", os.path.abspath("temporary"))
    fewlabel.count(pd.DataFrame(tickets()), source="topic", budget=5)
    assert list(Path("temporary").iterdir()) == []
