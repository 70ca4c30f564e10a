"""An earlier answer counts only if the caller passes its journal, and a source sees only what it is to be shown."""

import json
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from conftest import WORDS, answers, files, tickets, topic_of

import fewlabel


def test_each_call_in_a_loop_is_about_its_own_question():
    df = pd.DataFrame(tickets())
    gold = dict(zip(df["message"], df["topic"], strict=True))
    for topic in ["billing", "login"]:
        source = lambda row: gold[row["message"]] == topic  # noqa: B023, E731
        labelled = fewlabel.label(df, text="message", source=source, recall=0.8, positive=True)
        assert labelled.certificate.verdict == "met"
        assert labelled.table["prediction"][df["topic"] == topic].mean() >= 0.8
        asked = fewlabel.ask(df, text="message", source=source, budget=20)
        assert (asked.rule.predict(df) == (df["topic"] == topic)).mean() > 0.9
    stems = ["rule", "rule-2", "rule-3", "rule-4"]
    assert files() == sorted(f"{stem}.{ending}" for stem in stems for ending in ["json", "labels.jsonl"])


def test_a_function_whose_prompt_was_edited_is_asked_afresh():
    df, messages, asked = pd.DataFrame(tickets()), [{"content": "first"}], []

    def llm(row):
        asked.append(messages[0]["content"])
        return topic_of(row)

    fewlabel.label(df, text="message", source=llm, accuracy=0.9)
    messages[0]["content"] = "second"
    second = fewlabel.label(df, text="message", source=llm, accuracy=0.9)
    assert asked.count("second") == asked.count("first") >= second.labels_used > 0


def test_a_person_is_asked_afresh_for_a_second_question_with_the_same_classes(monkeypatch):
    df = pd.DataFrame(tickets(40))

    def answer(url, truth):
        def call(route, body=None):
            with urllib.request.urlopen(url + route, None if body is None else json.dumps(body).encode()) as reply:
                return json.loads(reply.read() or "null")

        try:
            while (state := call("state")).get("question"):
                index = state["question"]["index"]
                change = {"action": "answer", "index": index, "label": truth[index]}
                call("change", {"version": state["version"], "change": change})
        finally:
            urllib.request.urlopen(url + "finish", b"{}").close()

    for topic in ["billing", "login"]:
        truth = ["yes" if one == topic else "no" for one in df["topic"]]
        monkeypatch.setattr(
            "fewlabel._display.Display._show_page",
            lambda _, url, truth=truth: threading.Thread(target=answer, args=[url, truth]).start(),
        )
        result = fewlabel.label(df, text="message", source="web", classes=["yes", "no"], accuracy=0.9)
        assert result.certificate.verdict == "met"
        assert (result.table["prediction"] == truth).mean() >= 0.9


def test_a_journal_that_is_passed_goes_on_and_names_the_rule():
    df, asked = pd.DataFrame(tickets()), []
    Path("rule.json").write_text("another job's")

    def source(row):
        asked.append(row["key"])
        return topic_of(row)

    first = fewlabel.ask(df, text="message", source=source, budget=5)
    assert 'pass `journal="rule-2.labels.jsonl"`' in repr(first)
    second = fewlabel.ask(df, text="message", source=source, more=3, journal=Path(first.journal))
    assert (second.journal, second.labels_used, len(asked)) == (first.journal, 8, 8)
    assert files() == ["rule-2.json", "rule-2.labels.jsonl", "rule.json"]
    assert Path("rule.json").read_text() == "another job's"


def test_journals_are_named_after_what_the_call_writes_even_when_calls_run_at_once():
    df = pd.DataFrame(tickets()).assign(gpt="login")
    with ThreadPoolExecutor(3) as pool:
        counted = pool.map(lambda _: fewlabel.count(df, source="topic", budget=5).journal, range(3))
    assert set(counted) == {"count.labels.jsonl", "count-2.labels.jsonl", "count-3.labels.jsonl"}
    named = [fewlabel.ask(df, text="message", source="topic", budget=5, out="t.json").journal for _ in range(2)]
    assert named == ["t.labels.jsonl", "t-2.labels.jsonl"]
    assert fewlabel.audit(df, guess="gpt", source="topic", budget=5).journal == "guesses.labels.jsonl"


@pytest.mark.parametrize(
    ("given", "message"),
    [({"out": "absent/r.json"}, "beside absent/r.json"), ({"journal": 3}, "`journal` cannot be 3")],
)
def test_a_bad_path_is_refused(given, message):
    with pytest.raises(fewlabel.InputError, match=message):
        fewlabel.ask(pd.DataFrame(tickets()), text="message", source="topic", **given)
    assert files() == []


def test_learn_reads_a_journal_only_when_given_one():
    df = pd.DataFrame(tickets())
    journal = fewlabel.ask(df, text="message", source="topic", budget=12).journal
    for given in [{}, {"out": "rule.json"}]:
        with pytest.raises(fewlabel.InputError, match="label"):
            fewlabel.learn(df, text="message", **given)
    assert set(fewlabel.learn(df, text="message", journal=journal).rule.classes) == set(WORDS)
    assert len(answers(journal)) == 12


@pytest.mark.parametrize(
    ("given", "keys"),
    [({"show": ["message"]}, {"message"}), ({}, {"key", "message", "topic"})],
    ids=["named", "default"],
)
def test_a_function_sees_the_shown_columns_and_never_the_guess(library, given, keys):
    df, seen = library.DataFrame({**tickets(), "gpt": ["login"] * 300}), set()

    def judge(row):
        seen.update(row)
        return row.get("gpt") or topic_of(row)

    assert fewlabel.audit(df, guess="gpt", source=judge, accuracy=0.9, **given).certificate.verdict == "missed"
    assert seen == keys


@pytest.mark.parametrize(
    ("given", "keys"),
    [({"text": 0, "show": [1]}, [0, 1]), ({"text": "body", "show": ["body"]}, ["Body"]),
     ({"text": "meta.text", "show": [1]}, [1, "meta.text"])],
)  # fmt: skip
def test_a_function_gets_its_cells_under_the_frames_own_keys(given, keys):
    table, rows = tickets(), []
    texts = table["message"]
    df = pd.DataFrame({0: texts, 1: table["key"], "Body": texts, "meta": [{"text": one, "n": 1} for one in texts]})
    fewlabel.ask(df, source=lambda row: rows.append(row) or "ab"[len(rows) % 2], budget=4, **given)
    assert [list(row) for row in rows] == [keys] * 4
    assert all(row[key] in texts for row in rows for key in keys if key != 1)


def test_a_second_audit_of_a_rule_is_sent_the_first_ones_certificate_and_the_rule_stays_as_it_was(monkeypatch):
    df, sent, run = pd.DataFrame(tickets()), [], fewlabel._request.converse
    rule = fewlabel.learn(df, text="message", label="topic").rule
    rule.save("before.json")
    shown = repr(rule)

    def spy(engine, request, *rest):
        sent.append(json.loads(Path(request["files"]["rule"]["path"]).read_text()).get("certificate"))
        return run(engine, request, *rest)

    monkeypatch.setattr("fewlabel._request.converse", spy)
    first = fewlabel.audit(rule, df, source="topic", accuracy=0.9)
    fewlabel.audit(rule, df, source="topic", budget=10)
    second = fewlabel.audit(rule, df, source="topic", accuracy=0.9)
    assert sent == [None, *[json.loads(first.details["rule"])["certificate"]] * 2]
    assert second.warnings == ()
    rule.save("after.json")
    assert (repr(rule), Path("after.json").read_bytes()) == (shown, Path("before.json").read_bytes())


def test_a_second_audit_of_a_rule_is_its_second_attempt():
    df = pd.DataFrame(tickets())
    rule = fewlabel.learn(df, text="message", label="topic").rule
    df["truth"] = df["topic"].where(df.index % 3 > 0, "login")
    audits = [fewlabel.audit(rule, df, source="truth", accuracy=0.95) for _ in range(2)]
    assert [one.details["certificate"]["attempt"] for one in audits] == [1, 2]
