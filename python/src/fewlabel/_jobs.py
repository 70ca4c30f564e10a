"""The jobs. `fewlabel.options` describes the options of each."""

from os import PathLike
from typing import Any, TypeVar

from typing_extensions import Unpack

from ._errors import InputError
from ._frames import Frame
from ._journal import columns_in
from ._matching import keys_in
from ._request import Request
from ._results import AuditResult, CountResult, DiffResult, LabelResult, RuleResult, Verification, result_from
from ._rule import Rule
from ._types import Source
from .options import AskOptions, AuditOptions, CountOptions, DiffOptions, LabelOptions, LearnOptions, VerifyOptions

Table = TypeVar("Table")


def learn(table: Any, **options: Unpack[LearnOptions]) -> RuleResult:
    """Learn a rule from the labels that a table already has. Rows with a blank label teach too.

    >>> fewlabel.learn(df, text="message", label="topic").rule.predict(later)

    Name the inputs with `score`, or with any of `text`, `categories` and `numbers`. It writes no file unless you give `out`,
    and reads no journal unless you give `journal`.
    """
    with Request("learn", options) as request:
        # A journal knows a row by all its cells.
        reads_journal = "journal" in request.options
        has_input = any(name in request.options for name in ("score", "text", "categories", "numbers"))
        is_narrow = has_input and "label" in request.options and not reads_journal and "label_if" not in request.options
        frame = request.add_table(table, request.columns if is_narrow else None)
        is_saved = "out" in request.options
        if not is_saved:
            request.file("out", "rule.json", "result.rule")
        found, summary = request.run()
        rule = _rule_from(request, found, frame, found["out"] if is_saved else None)
        return result_from(RuleResult, found, summary, rule._labels, rule=rule)


def ask(table: Any, *, source: Source, batch_size: int | None = None, **options: Unpack[AskOptions]) -> RuleResult:
    """Pick the rows that are worth labelling, have `source` label them, and learn a rule.

    >>> fewlabel.ask(df, text="message", source=my_llm, budget=100)

    `source` is one of these:

    - A function that takes a row as a dict and returns its label, or None to skip it. The row holds the inputs and the
      columns in `show`, which are by default all but labels, guesses and predictions. It may be async. With
      `batch_size`, it takes a list of up to so many rows and returns a list.
    - The name of a column that holds the labels, of which only the cells that are asked for are read.
    - "web", which gives a link to a page where you answer.

    With a target, such as `accuracy=0.95`, it also audits the rule. Each answer goes into a new journal as it is
    given, and the rule is saved beside it: rule.labels.jsonl and rule.json, then rule-2.labels.jsonl and rule-2.json, and
    so on. To go on from earlier answers to the same question, pass `journal=result.journal`.
    """
    with Request("ask", options) as request:
        frame = request.add_table(table)
        request.add_source(source, batch_size, frame)
        request.options.setdefault("out", request.add_journal("rule", "out").rule_path)
        found, summary = request.run()
        rule = _rule_from(request, found, frame, found["out"])
        return result_from(RuleResult, found, summary, rule._labels, rule=rule)


def label(
    table: Table, *, source: Source, batch_size: int | None = None, **options: Unpack[LabelOptions]
) -> LabelResult[Table]:
    """Label every row at a certified accuracy, and ask `source` about as few as it takes.

    >>> result = fewlabel.label(df, text="message", guess="gpt", source="web", accuracy=0.95)
    >>> result.table, result.certificate.verdict

    `result.table` is a copy of the table with the columns prediction, labelled_by, probability and suggestion. `source`
    and the files are as for `ask`.
    """
    with Request("label", options) as request:
        frame = request.add_table(table)
        request.add_source(source, batch_size, frame)
        request.options.setdefault("rule", request.add_journal("rule", "rule").rule_path)
        out = request.file("out", "out.parquet", "result.table")
        found, summary = request.run()
        # Guesses can be mended with no input, and then there is no rule.
        rule = _rule_from(request, found, frame, found["rulePath"]) if "rule" in found else None
        labels = rule._labels if rule else request.label_type(frame)
        names = found["columns"]
        # The first and the last hold classes.
        columns = [frame.read(out, name, labels if at in (0, 3) else None) for at, name in enumerate(names)]
        return result_from(LabelResult, found, summary, labels, table=frame.with_columns(columns, names), rule=rule)


def audit(
    rule_or_table: Any,
    table: Any = None,
    /,
    *,
    source: Source,
    batch_size: int | None = None,
    **options: Unpack[AuditOptions],
) -> AuditResult:
    """Measure a rule, or a column of guesses, on rows drawn at random. With a target, certify it.

    >>> fewlabel.audit(rule, df, source="web", accuracy=0.95)
    >>> fewlabel.audit(df, guess="gpt", source="web")

    `source` is as for `ask`. The rule that is passed stays as it is, and `result.rule` carries the certificate.
    Another audit of either with a target is a further attempt, which needs more evidence.
    """
    rule, table = (None, rule_or_table) if table is None else (rule_or_table, table)
    if isinstance(table, Rule) or not (isinstance(rule, Rule) or (rule is None and options.get("guess") is not None)):
        raise InputError(
            "Pass a rule and then a table, or a table alone with `guess`. `load` reads a rule from a file."
        )
    if rule is not None and rule._has_tags:
        options["tags"] = True
    with rule._request("audit", options) if rule else Request("audit", options) as request:
        frame = request.add_table(table)
        request.add_source(source, batch_size, frame)
        request.add_journal("rule" if rule else "guesses", "out" if rule else None)
        if rule and "out" not in request.options:
            request.file("out", "audited.json", "result.rule")
        found, summary = request.run()
        labels = rule._labels if rule else request.label_type(frame)
        had_target = found["certificate"].get("verdict") is not None
        audited = rule and rule._audited(found["rule"], had_target, request.embed)
        return result_from(AuditResult, found, summary, labels, rule=audited)


def count(table: Any, *, source: Source, batch_size: int | None = None, **options: Unpack[CountOptions]) -> CountResult:
    """Estimate each class's share of a table, with a range that holds.

    >>> fewlabel.count(df, text="message", source=my_llm, within=0.02).shares

    `source` is as for `ask`. The answers go into a new journal, such as count.labels.jsonl, unless you give `journal`.
    """
    with Request("count", options) as request:
        frame = request.add_table(table)
        request.add_source(source, batch_size, frame)
        request.add_journal("count")
        return result_from(CountResult, *request.run(), request.label_type(frame))


def diff(
    old: Rule,
    new: Rule,
    table: Any = None,
    *,
    source: Source | None = None,
    batch_size: int | None = None,
    **options: Unpack[DiffOptions],
) -> DiffResult:
    """Say what differs between two rules, how many of a table's predictions change and, with a source, which is better.

    >>> fewlabel.diff(old, new, df, source="web").better

    `source` is as for `ask`, and is asked only about rows on which the two differ.
    """
    if not (isinstance(old, Rule) and isinstance(new, Rule)) or (source is not None and table is None):
        raise InputError("Pass two rules and then a table, which a source needs. `load` reads a rule from a file.")
    embed = options.get("embed") or (None if table is None else new._encoder() or old._encoder())
    with Request("diff", {**options, "embed": embed}) as request:
        for name, rule in (("old", old), ("new", new)):
            request.file(name, f"{name}.json", f"the {name} rule").write_bytes(rule._file_text().encode())
        frame = None if table is None else request.add_table(table, named=[*old._columns, *new._columns])
        if frame and source is not None:
            request.add_source(source, batch_size, frame)
            request.add_journal("diff")
        return result_from(DiffResult, *request.run(), new._labels)


def verify(
    journal: str | PathLike[str],
    table: Any,
    rule: Rule | None = None,
    *,
    right: Any = None,
    pairs: Any = None,
    **options: Unpack[VerifyOptions],
) -> Verification:
    """Replay an audit with no source, and say whether its claim follows for this very table and rule.

    >>> assert fewlabel.verify(result.journal, df, result.rule)
    >>> assert fewlabel.verify(labelled.journal, labelled.table)
    >>> assert fewlabel.verify(matched.journal, customers, right=accounts, pairs=matched.table, id="id")

    The result is true only if it does. It writes no file.
    """
    if not isinstance(rule, Rule | None):
        raise InputError(
            "Pass the journal, the table and then any rule. `load` reads a rule from a file. A match's other table is `right`."
        )
    if pairs is not None and "id" not in options:
        raise InputError(
            "Pairs can be checked only by their keys. Give the `id` that `match` had, or leave out `pairs`.", "pairs"
        )
    given = {**options, "journal": journal}
    with rule._request("verify", given) if rule else Request("verify", given) as request:
        left_key, right_key = ([key] if key else [] for key in keys_in(request, table))
        # The journal names the columns, and any of them may be a level of the index.
        request.add_table(table, named=[*columns_in(journal), *left_key])
        if right is not None:
            Frame(right, right_key).write(request.file("right", "right.parquet", "the right table"))
        if pairs is not None:
            Frame(pairs).write(request.file("pairs", "pairs.parquet", "the pairs"))
        found, summary = request.run()
        faults, not_checked = tuple(found["faults"]), tuple(found["notChecked"])
        return Verification(found["follows"], faults, not_checked, found, summary)


def _rule_from(request: Request, found: dict[str, Any], frame: Frame, path: str | None) -> Rule:
    rule = Rule(found["rule"], request.label_type(frame), request.embed)
    if path and rule._labels.kind != rule._saved_kind:
        rule.save(path)
    return rule
