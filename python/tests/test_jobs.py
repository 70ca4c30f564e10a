import asyncio
import json
import threading
import urllib.request
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from conftest import WORDS, answers, command_line, tickets, topic_of
from nbclient import NotebookClient

import fewlabel


def test_all_five_jobs_run_with_no_node_on_the_path(library, monkeypatch):
    monkeypatch.setenv("PATH", "")
    df = library.DataFrame(tickets())
    truth = list(df["topic"])
    assert list(fewlabel.learn(df, text="message", label="topic").rule.predict(df)) == truth
    assert list(Path().iterdir()) == []

    asked = fewlabel.ask(df, text="message", source=topic_of, budget=12)
    assert (asked.labels_used, list(asked.rule.predict(df))) == (12, truth)
    audited = fewlabel.audit(asked.rule, df, source=topic_of, accuracy=0.9, recheck=0)
    assert (audited.certificate.verdict, audited.certificate.source) == ("met", "function:topic_of")
    assert (asked.journal, audited.journal) == ("rule.labels.jsonl", "rule-2.labels.jsonl")

    labelled = fewlabel.label(df, text="message", source="topic", accuracy=0.9, rule="later.json")
    assert isinstance(labelled.table, library.DataFrame)
    assert (labelled.certificate.verdict, list(labelled.table["prediction"])) == ("met", truth)
    assert list(labelled.table["labelled_by"]).count("source") == labelled.labels_used < 100
    assert "Wrote result.table." in repr(labelled)

    shares = fewlabel.count(df, source="topic", budget=100).shares
    assert {share.label for share in shares} == set(WORDS)
    assert all(share.lower <= truth.count(share.label) / 300 <= share.upper for share in shares)


def test_work_goes_to_and_from_the_command_line_and_gives_its_rule():
    df = pd.DataFrame(tickets())
    df.to_csv("t.csv", index=False)
    command_line("ask t.csv --text message --answers-from topic --budget 16 --out whole.json")
    command_line("ask t.csv --text message --answers-from topic --budget 5")
    fewlabel.ask(df, text="message", source="topic", budget=16, journal="rule.labels.jsonl").rule.save("python.json")
    assert Path("python.json").read_bytes() == Path("whole.json").read_bytes()
    assert answers() == answers("whole.labels.jsonl")


def test_a_saved_rule_loads_shows_exports_and_checks():
    df = pd.DataFrame(tickets())
    df["code"] = df["topic"].map({"billing": 1, "delivery": 2, "login": 3})
    fewlabel.learn(df, text="message", label="code", out="r.json")
    rule = fewlabel.load("r.json")
    assert rule.predict(df).tolist() == df["code"].tolist()
    assert "invoice" in repr(rule)
    program = {}
    exec(rule.export("python"), program)
    assert program["predict"]({"message": "my parcel"}) == "2"
    assert list(rule.apply(df, explain=True, margin=True))[-3:] == ["prediction", "prediction_reason", "margin"]
    assert not rule.check(df.assign(message="other words altogether"))


def test_abstain_reaches_the_engine_only_if_the_caller_gives_it(monkeypatch):
    df, sent, run = pd.DataFrame(tickets()), [], fewlabel._request.converse
    rule = fewlabel.learn(df, text="message", label="topic").rule

    def spy(engine, request, *rest):
        sent.append(request.get("prediction", request["options"]))
        return run(engine, request, *rest)

    monkeypatch.setattr("fewlabel._request.converse", spy)
    for given in [{}, {"abstain": False}]:
        rule.predict(df, **given), rule.apply(df, **given), rule.export("python", **given)
    assert [options.get("abstain") for options in sent] == [None] * 3 + [False] * 3


def test_a_rule_that_was_certified_abstaining_abstains_unless_told_not_to():
    df, later = pd.DataFrame(tickets()), pd.DataFrame({"message": ["other words altogether"]})
    rule = fewlabel.learn(df, text="message", label="topic").rule
    audited = fewlabel.audit(rule, df, source="topic", accuracy=0.9, abstain=True)
    assert audited.certificate.verdict == "met"
    assert audited.rule.predict(later, abstain=False).notna().all()
    assert audited.rule.predict(later).isna().all()


def test_guesses_are_mended_with_no_input_and_give_no_rule():
    df = pd.DataFrame(tickets())
    df["gpt"] = df["topic"].where(df.index % 20 > 0, "login")
    result = fewlabel.label(df, guess="gpt", source="topic", accuracy=0.9)
    assert (result.table["prediction"] == df["topic"]).mean() >= 0.9
    assert (result.certificate.verdict, result.rule) == ("met", None)


def test_sources_may_be_async_or_take_a_batch():
    df, sizes, running = pd.DataFrame(tickets()), [], set()

    async def slowly(row):
        running.add(row["key"])
        await asyncio.sleep(0.02)
        sizes.append(len(running))
        running.remove(row["key"])
        return topic_of(row)

    first = fewlabel.ask(df, text="message", source=slowly, concurrency=4, budget=12, out="a.json")
    assert max(sizes) == 4
    batches = []
    second = fewlabel.ask(
        df,
        text="message",
        source=lambda rows: batches.append(len(rows)) or list(map(topic_of, rows)),
        batch_size=4,
        budget=12,
    )
    assert batches == [4, 4, 4]
    assert first.details["rule"] == second.details["rule"]


def meanings(texts):
    synonyms = {"bill": "billing", "package": "delivery", "signin": "login"}
    known = {word: topic for topic, words in WORDS.items() for word in words} | synonyms
    return np.array(
        [[0.1, *(sum(known.get(word) == topic for word in text.split()) for topic in WORDS)] for text in texts]
    )


def test_a_model_keeps_its_encoder_and_asks_for_it_when_loaded():
    df, later = pd.DataFrame(tickets()), pd.DataFrame({"message": ["bill bill", "package package", "signin signin"]})
    model = fewlabel.ask(df, text="message", source="topic", budget=12, embed=meanings, form="model").rule
    assert model.predict(later).tolist() == list(WORDS)
    with pytest.raises(fewlabel.InputError, match=r"needs it to run\. Give it with `embed`"):
        fewlabel.load("rule.json").predict(later)


def test_the_page_takes_a_persons_answers(monkeypatch):
    pages = []

    def label_two(url):
        def call(route, body=None):
            with urllib.request.urlopen(url + route, None if body is None else json.dumps(body).encode()) as reply:
                return reply.read()

        try:
            pages.append(call(""))
            for topic in ["billing", "login"]:
                state = json.loads(call("state"))
                change = {"action": "answer", "index": state["question"]["index"], "label": topic}
                call("change", {"version": state["version"], "change": change})
            pages.append(json.loads(call("preview")))
        finally:
            call("finish", {})

    monkeypatch.setattr(
        "fewlabel._display.Display._show_page", lambda _, url: threading.Thread(target=label_two, args=[url]).start()
    )
    result = fewlabel.ask(pd.DataFrame(tickets()), text="message", source="web")
    assert b"<title>" in pages[0]
    assert pages[1]["labelsKnown"] == 2
    assert (result.labels_used, {answer["source"] for answer in answers()}) == (2, {"person"})


@pytest.mark.parametrize(
    ("options", "message", "option"),
    [
        ({"text": "mesage"}, 'the table: There is no column "mesage". Did you mean "message"', None),
        ({"text": "message", "max_tokens": 0}, "`max_tokens` must be a whole number", "max_tokens"),
        ({"text": "message", "maxTokens": 5}, 'no option "maxTokens".* max_tokens, ', None),
        ({"text": "message", "id": "topic"}, "Give `id` another", "id"),
        ({}, r'fewlabel.ask\(table, .*source="topic".*text=\["message"\]', "score"),
    ],
)
def test_bad_input_names_pythons_options(options, message, option):
    with pytest.raises(fewlabel.InputError, match=message) as raised:
        fewlabel.ask(pd.DataFrame(tickets()), source="topic", **options)
    assert raised.value.option == option


def test_the_example_notebook_ends_in_a_certified_column():
    notebook = nbformat.read(Path(__file__).parent.parent / "example.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("assert (result.table['prediction'] == topics).mean() >= 0.95"))
    NotebookClient(notebook).execute()
    shown = json.dumps(notebook.cells)
    assert "met after" in shown
    assert "Labelled 3,000 rows" in shown


def test_claims_are_reported_and_verified():
    df = pd.DataFrame({"score": [at / 400 for at in range(400)], "truth": [at > 150 for at in range(400)]})
    df.index.name = "key"
    asked = fewlabel.ask(df, score="score", id="key", source="truth", accuracy=0.9, report="rule.html")
    assert "at least 90% of the rows" in Path("rule.html").read_text(encoding="utf-8")
    assert fewlabel.verify(asked.journal, df, asked.rule)
    verification = fewlabel.verify(asked.journal, df.iloc[1:], asked.rule)
    assert not verification
    assert "not the one that was audited" in verification.faults[0]

    labelled = fewlabel.label(df, score="score", source=lambda row: row["score"] > 0.4, accuracy=0.9)
    assert fewlabel.verify(labelled.journal, labelled.table).not_checked == ()
    assert fewlabel.verify(labelled.journal, labelled.table)
    assert not fewlabel.verify(labelled.journal, labelled.table.assign(prediction=True))
