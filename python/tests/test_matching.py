import random

import pandas as pd
import pytest
from conftest import command_line, files, tickets

import fewlabel

draw = random.Random(0)
NAMES = [" ".join("".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(3)) for _ in range(80)]
LEFT = {"key": list(range(100, 160)), "name": NAMES[:60]}
RIGHT = {"number": [f"r{at}" for at in range(10, 80)], "name": [f"{name.upper()} Ltd" for name in NAMES[10:]]}
TRUTH = [(100 + at, f"r{at}") for at in range(10, 60)]


def same_name(record, candidates):
    return [one for one in candidates if one["name"].lower()[:23] == record["name"].lower()[:23]]


def pairs_in(table):
    return list(zip(table["left"], table["right"], strict=True))


def test_two_frames_are_matched_with_no_source_and_keep_the_types_of_their_keys(library):
    result = fewlabel.match(library.DataFrame(LEFT), library.DataFrame(RIGHT), id="key=number")
    assert isinstance(result.table, library.DataFrame)
    assert (pairs_in(result.table), result.journal, files()) == (TRUTH, None, [])
    assert "Found 50 pairs" in repr(result)


def test_without_a_key_a_pair_holds_the_frames_own_index():
    left, right = pd.DataFrame(LEFT).set_index("key"), pd.DataFrame(RIGHT).set_index("number")
    assert pairs_in(fewlabel.match(left, right).table) == TRUTH


@pytest.mark.parametrize(
    "source", [same_name, pd.DataFrame(TRUTH, columns=["left", "right"])], ids=["function", "pairs"]
)
def test_a_source_certifies_the_pairs_and_its_answers_can_be_used_again(source):
    options = {"id": "key=number", "source": source, "precision": 0.8, "recall": 0.8}
    result = fewlabel.match(pd.DataFrame(LEFT), pd.DataFrame(RIGHT), **options)
    assert (result.certificate.verdict, pairs_in(result.table)) == ("met", TRUTH)
    again = fewlabel.match(pd.DataFrame(LEFT), pd.DataFrame(RIGHT), journal=result.journal, **options)
    assert (again.labels_used, again.certificate) == (result.labels_used, result.certificate)


def test_a_function_that_gives_no_candidates_is_told_so():
    with pytest.raises(fewlabel.InputError, match="those candidates"):
        fewlabel.match(pd.DataFrame(LEFT), pd.DataFrame(RIGHT), source=lambda record, candidates: True)


def test_clusters_keep_their_ids_next_month_here_and_at_the_command_line():
    june = pd.DataFrame({"name": [*LEFT["name"], *RIGHT["name"]]}, index=range(500, 630))
    may = fewlabel.deduplicate(june[:90], explain=True)
    clusters = fewlabel.deduplicate(june, matcher=may.matcher).table["cluster"]
    assert clusters[:90].equals(may.table["cluster"])
    assert list(clusters[10:60]) == list(clusters[60:110])
    may.matcher.save("may.json")
    june.to_csv("june.csv", index=False)
    command_line("match june.csv --matcher may.json --out out.csv")
    assert list(pd.read_csv("out.csv")["cluster"][:90]) == list(clusters[:90])


def test_diff_counts_the_changed_rows_and_a_source_says_which_rule_is_better():
    df = pd.DataFrame(tickets())
    old, new = (fewlabel.learn(some, text="message", label="topic").rule for some in (df[df["topic"] != "login"], df))
    assert "login" in repr(fewlabel.diff(old, new))
    compared = fewlabel.diff(old, new, df, source=lambda row: row["topic"], report="diff.html")
    assert (compared.changed_rows, compared.better) == (sum(df["topic"] == "login"), "new")
    assert files() == ["diff.html", "diff.labels.jsonl"]


def test_a_certified_match_is_reported_and_verified(library):
    left, right = library.DataFrame(LEFT), library.DataFrame(RIGHT)
    result = fewlabel.match(left, right, id="key=number", source=same_name, recall=0.8, report="claim.html")
    assert "claim.html" in files()
    found = fewlabel.verify(result.journal, left, right=right, pairs=result.table, id="key=number")
    assert (bool(found), found.not_checked) == (True, ())
    assert not fewlabel.verify(result.journal, left, right=right, pairs=result.table[1:], id="key=number")
    with pytest.raises(fewlabel.InputError, match="other table is `right`"):
        fewlabel.verify(result.journal, left, right)


def test_certified_clusters_are_verified(library):
    result = fewlabel.deduplicate(library.DataFrame({"name": NAMES + RIGHT["name"]}), source=same_name, recall=0.8)
    found = fewlabel.verify(result.journal, result.table)
    assert (bool(found), found.not_checked) == (True, ())
    assert not fewlabel.verify(result.journal, result.table[1:])
