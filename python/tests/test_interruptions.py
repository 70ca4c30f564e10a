import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
from conftest import answers, tickets, topic_of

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
def test_no_answer_is_lost_and_no_process_is_left(mishap, raised, concurrency):
    df, mishaps, given = pd.DataFrame(tickets()), [mishap, *[None] * 5], []

    def source(row):
        if mishaps and (due := mishaps.pop()):
            due()
        given.append(row["key"])
        return topic_of(row)

    with pytest.raises(raised):
        fewlabel.ask(df, text="message", source=source, budget=12, concurrency=concurrency)
    assert engines() == []
    # The answer that a dead engine could not take is kept for the next call.
    assert len(answers()) == len(given) - (mishap is kill_the_engine) >= 5
    assert fewlabel.ask(df, text="message", source=source, budget=12, concurrency=concurrency).labels_used == 12
    assert len(given) == len(set(given)) == len(answers()) == 12


def test_the_engine_ends_when_python_is_killed():
    program = """
import time, pandas, fewlabel
from conftest import tickets
fewlabel.ask(pandas.DataFrame(tickets()), text="message", source=lambda row: print(flush=True) or time.sleep(60), budget=5)
"""
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent), "TMPDIR": os.getcwd()}
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment) as python:
        python.stdout.readline()
        (engine,) = engines()
        python.kill()
    wait_for_the_end_of(engine)
