import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
import venv
from concurrent.futures import ThreadPoolExecutor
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


@pytest.fixture(autouse=True)
def with_no_engine_left_over():
    fewlabel._process._end_all()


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
    assert fewlabel.learn(df, text="message", label="topic").rule.predict(df).equals(df["topic"].rename("prediction"))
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
    fewlabel._process._end_all()
    assert list(Path("temporary").iterdir()) == []


def test_one_engine_serves_call_after_call_in_any_folder_and_keeps_no_table(tmp_path, monkeypatch):
    df = pd.DataFrame(tickets())
    rule = fewlabel.learn(df, text="message", label="topic").rule
    (engine,) = engines()
    with pytest.raises(fewlabel.InputError):
        rule.predict(df.drop(columns="message"))
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    fewlabel.ask(df, text="message", source=topic_of, budget=5)
    assert (files(), engines()) == (["rule.json", "rule.labels.jsonl"], [engine])
    (kept,) = fewlabel._process._idle
    assert {os.fstat(descriptor).st_size for descriptor in kept.scratch.descriptors} <= {0}


def test_more_rules_than_an_engine_keeps_each_predict_their_own_labels():
    df = pd.DataFrame(tickets(30))
    rules = [
        fewlabel.learn(df.assign(topic=df["topic"] + str(n)), text="message", label="topic").rule for n in range(20)
    ]
    for n in [*range(20), *reversed(range(20)), 3, 19]:
        assert rules[n].predict(df[:1])[0] == f"{df['topic'][0]}{n}"


def test_threads_a_source_that_predicts_and_a_killed_engine_leave_the_next_call_working():
    df = pd.DataFrame(tickets())
    rule = fewlabel.learn(df, text="message", label="topic").rule
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda at: rule.predict(df[at : at + 1])[at], range(300))) == list(df["topic"])
    nested = fewlabel.ask(df, text="message", source=lambda row: rule.predict(pd.DataFrame([row]))[0], budget=9)
    for engine in engines():
        engine.kill()
    assert list(nested.rule.predict(df)) == list(df["topic"])


FORKING = """
async def source(row):
    return row["topic"]
df = pandas.DataFrame(tickets())
rule = fewlabel.ask(df, text="message", source=source, budget=9).rule
if os.fork() == 0:
    fewlabel.ask(df, text="message", source=source, budget=3)
    sys.exit(list(rule.predict(df)) != list(df["topic"]))
status = os.wait()[1]
(engine,) = psutil.Process().children()
assert list(rule.predict(df)) == list(df["topic"]) and fewlabel.count(df, source="topic", budget=5)
sys.exit(status or psutil.Process().children() != [engine])
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_fork_has_an_engine_of_its_own_and_leaves_its_parents_alone():
    program = f"import os, sys, pandas, psutil, fewlabel\nfrom conftest import tickets\n{FORKING}"
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    subprocess.run([sys.executable, "-c", program], env={**os.environ, "PYTHONPATH": paths}, check=True, timeout=60)


@pytest.mark.parametrize("is_notebook", [False, True])
def test_a_slow_source_shows_progress_before_its_first_answer(is_notebook, monkeypatch, capsys):
    monkeypatch.setattr("fewlabel._display.DELAY_SECONDS", 0.01)
    monkeypatch.setattr("fewlabel._display._in_notebook", lambda: is_notebook)
    shown = []

    def source(row):
        while "[00:" not in "".join(shown):
            shown.append(capsys.readouterr().err)
            time.sleep(0.01)
        return topic_of(row)

    fewlabel.ask(pd.DataFrame(tickets()), text="message", source=source, budget=3)
    assert ("\r" in "".join(shown)) == is_notebook


def test_an_environment_that_only_inherits_the_package_finds_the_engine():
    venv.create("inheriting")
    python = Path("inheriting", "Scripts" if os.name == "nt" else "bin", "python")
    program = "import fewlabel, pandas; fewlabel.count(pandas.DataFrame({'y': ['a', 'b']}), source='y')"
    subprocess.run([python, "-c", program], env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}, check=True)
