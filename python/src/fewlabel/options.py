"""The options of each job. `npm run schema` writes this file from the engine's schemas."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from ._types import Embed, Label


class LearnOptions(TypedDict, total=False):
    """The options of `learn`."""

    score: str
    """Learn a cut-off on this number."""
    text: str
    """Learn from the words and phrases in these columns."""
    categories: str | Sequence[str]
    """Learn from the whole values of these columns."""
    numbers: str | Sequence[str]
    """Learn from thresholds on these columns."""
    vectors: str
    """A column that holds each row's vector, which teaches as an encoder does."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    label: str
    """Labels that the table already has; a blank is an unlabeled row."""
    label_if: str
    """Read a label only where this holds, as answer=accept."""
    unlabelled: Label | Iterable[Label]
    """Labels that mean "no label", as a blank does, such as -1."""
    classes: Iterable[Label]
    """The classes, as they should be spelt."""
    max_tokens: int
    """List at most this many tokens in the rule."""
    hints: Mapping[Any, Sequence[str]]
    """Words that speak for each class."""
    ignore: str | Sequence[str]
    """Words to keep out of the rule."""
    form: str
    """A "rule" can be read, and a "model" errs less (default: rule)."""
    seed: int
    """Fixes every random choice (default: 0)."""
    positive: Label
    """The class that a target is about; in the papers' methods, the one that needs a token."""
    method: str
    """Posterior or graph (the defaults); for learn: rank-midpoint, midpoint, cover, neighbour; for ask: bisect."""
    epsilon: float
    """ε: the error to aim for (default: 0.05)."""
    delta: float
    """δ: the chance of missing it (default: 0.05)."""
    noise: float
    """α: the chance that a label is flipped."""
    non_indicators: int
    """k: how many tokens occur in both classes."""
    rarest_share: float
    """ε0: the share of rows that hold the rarest of them."""
    search_limit: int
    """The most nodes that cover may search."""
    guess: str | Sequence[str]
    """The columns that hold guesses; a blank is none."""
    guess_confidence: str
    """How sure each guess is, on any scale."""
    tags: bool
    """A row has any number of the classes, written as a;b."""
    id: str
    """A key that names each row, so that answers survive changes to the columns that are not shown."""
    out: str | PathLike[str]
    """Also save the rule here."""
    journal: str | PathLike[str]
    """Also learn from the answers in this file."""
    doubts: str | PathLike[str]
    """Write the labels that look like mistakes here, as a table."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""
    descriptions: Mapping[Any, str]
    """A sentence for each class, by its name."""
    examples: Mapping[Any, Sequence[str]]
    """A list of typical texts for each class, by its name."""


class AskOptions(TypedDict, total=False):
    """The options of `ask`."""

    score: str
    """Learn a cut-off on this number."""
    text: str
    """Learn from the words and phrases in these columns."""
    categories: str | Sequence[str]
    """Learn from the whole values of these columns."""
    numbers: str | Sequence[str]
    """Learn from thresholds on these columns."""
    vectors: str
    """A column that holds each row's vector, which teaches as an encoder does."""
    guess: str | Sequence[str]
    """The columns that hold guesses; a blank is none."""
    guess_confidence: str
    """How sure each guess is, on any scale."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    port: int
    """The page's port (default: any that is free)."""
    concurrency: int
    """Call the source for this many rows at once."""
    question: str
    """What the source is being asked; answers to another question never count."""
    show: str | Sequence[str]
    """The columns to show (default: all but labels, guesses and predictions)."""
    ask_once: bool
    """The source always answers equal inputs alike, so ask each once; a certificate names this assumption."""
    source_name: str
    """Names who or what answers, and so vouches that its earlier answers still count."""
    recheck: int
    """With a target, ask this many answered rows again, on top of the budget, to see if the source agrees with
    itself."""
    id: str
    """A key that names each row, so that answers survive changes to the columns that are not shown."""
    people: str | Sequence[str]
    """The people who answer, each of whom gets a link of their own."""
    overlap: float
    """The share of rows that a second person answers too (default: 0.1)."""
    host: str
    """Listen on this address, such as 0.0.0.0, so that other machines can open the page (default: 127.0.0.1)."""
    budget: int
    """Ask at most this many rows, skips and earlier runs included."""
    more: int
    """Ask at most this many more rows."""
    label: str
    """Labels that the table already has; a blank is an unlabeled row."""
    label_if: str
    """Read a label only where this holds, as answer=accept."""
    unlabelled: Label | Iterable[Label]
    """Labels that mean "no label", as a blank does, such as -1."""
    classes: Iterable[Label]
    """The classes, as they should be spelt."""
    max_tokens: int
    """List at most this many tokens in the rule."""
    hints: Mapping[Any, Sequence[str]]
    """Words that speak for each class."""
    ignore: str | Sequence[str]
    """Words to keep out of the rule."""
    form: str
    """A "rule" can be read, and a "model" errs less (default: rule)."""
    seed: int
    """Fixes every random choice (default: 0)."""
    positive: Label
    """The class that a target is about; in the papers' methods, the one that needs a token."""
    tags: bool
    """A row has any number of the classes, written as a;b."""
    accuracy: float
    """At least this share of all rows is right, such as 0.95."""
    precision: float
    """At least this share of the rows called positive is right."""
    recall: float
    """At least this share of the positive rows is found."""
    false_positive_rate: float
    """At most this share of the other rows is called positive."""
    f1: float
    """The harmonic mean of precision and recall is at least this."""
    confidence: float
    """How sure the certificate is (default: 0.95)."""
    population: bool
    """Certify for new rows, by testing on rows that are set aside before any learning."""
    abstain: bool
    """With a target of accuracy: leave out the closest calls, and as few as can be certified."""
    method: str
    """Posterior or graph (the defaults); for learn: rank-midpoint, midpoint, cover, neighbour; for ask: bisect."""
    epsilon: float
    """ε: the error to aim for (default: 0.05)."""
    delta: float
    """δ: the chance of missing it (default: 0.05)."""
    noise: float
    """α: the chance that a label is flipped."""
    non_indicators: int
    """k: how many tokens occur in both classes."""
    rarest_share: float
    """ε0: the share of rows that hold the rarest of them."""
    search_limit: int
    """The most nodes that cover may search."""
    out: str | PathLike[str]
    """Where to save the rule (default: beside the journal, and named after it)."""
    journal: str | PathLike[str]
    """The file of answers to go on from, such as an earlier result's `journal` (default: a new one)."""
    doubts: str | PathLike[str]
    """Write the labels that look like mistakes here, as a table."""
    report: str | PathLike[str]
    """Also write an HTML page about the claim, to hand over."""
    report_rows: bool
    """Put the rule and the mistaken rows' inputs in the report too."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""
    descriptions: Mapping[Any, str]
    """A sentence for each class, by its name."""
    examples: Mapping[Any, Sequence[str]]
    """A list of typical texts for each class, by its name."""


class LabelOptions(TypedDict, total=False):
    """The options of `label`."""

    score: str
    """Learn a cut-off on this number."""
    text: str
    """Learn from the words and phrases in these columns."""
    categories: str | Sequence[str]
    """Learn from the whole values of these columns."""
    numbers: str | Sequence[str]
    """Learn from thresholds on these columns."""
    vectors: str
    """A column that holds each row's vector, which teaches as an encoder does."""
    guess: str | Sequence[str]
    """The columns that hold guesses; a blank is none."""
    guess_confidence: str
    """How sure each guess is, on any scale."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    port: int
    """The page's port (default: any that is free)."""
    concurrency: int
    """Call the source for this many rows at once."""
    question: str
    """What the source is being asked; answers to another question never count."""
    show: str | Sequence[str]
    """The columns to show (default: all but labels, guesses and predictions)."""
    ask_once: bool
    """The source always answers equal inputs alike, so ask each once; a certificate names this assumption."""
    source_name: str
    """Names who or what answers, and so vouches that its earlier answers still count."""
    recheck: int
    """With a target, ask this many answered rows again, on top of the budget, to see if the source agrees with
    itself."""
    id: str
    """A key that names each row, so that answers survive changes to the columns that are not shown."""
    people: str | Sequence[str]
    """The people who answer, each of whom gets a link of their own."""
    overlap: float
    """The share of rows that a second person answers too (default: 0.1)."""
    host: str
    """Listen on this address, such as 0.0.0.0, so that other machines can open the page (default: 127.0.0.1)."""
    budget: int
    """Ask at most this many rows, skips and earlier runs included."""
    more: int
    """Ask at most this many more rows."""
    label: str
    """Labels that the table already has; a blank is an unlabeled row."""
    label_if: str
    """Read a label only where this holds, as answer=accept."""
    unlabelled: Label | Iterable[Label]
    """Labels that mean "no label", as a blank does, such as -1."""
    classes: Iterable[Label]
    """The classes, as they should be spelt."""
    max_tokens: int
    """List at most this many tokens in the rule."""
    hints: Mapping[Any, Sequence[str]]
    """Words that speak for each class."""
    ignore: str | Sequence[str]
    """Words to keep out of the rule."""
    form: str
    """A "rule" can be read, and a "model" errs less (default: rule)."""
    seed: int
    """Fixes every random choice (default: 0)."""
    positive: Label
    """The class that a target is about; in the papers' methods, the one that needs a token."""
    tags: bool
    """A row has any number of the classes, written as a;b."""
    accuracy: float
    """At least this share of all rows is right, such as 0.95."""
    precision: float
    """At least this share of the rows called positive is right."""
    recall: float
    """At least this share of the positive rows is found."""
    false_positive_rate: float
    """At most this share of the other rows is called positive."""
    f1: float
    """The harmonic mean of precision and recall is at least this."""
    confidence: float
    """How sure the certificate is (default: 0.95)."""
    column: str
    """The name of the new column (default: prediction)."""
    overwrite: bool
    """Replace a column of that name."""
    rule: str | PathLike[str]
    """Where to save a rule for later rows (default: beside the journal, and named after it)."""
    journal: str | PathLike[str]
    """The file of answers to go on from, such as an earlier result's `journal` (default: a new one)."""
    doubts: str | PathLike[str]
    """Write the labels that look like mistakes here, as a table."""
    report: str | PathLike[str]
    """Also write an HTML page about the claim, to hand over."""
    report_rows: bool
    """Put the rule and the mistaken rows' inputs in the report too."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""
    descriptions: Mapping[Any, str]
    """A sentence for each class, by its name."""
    examples: Mapping[Any, Sequence[str]]
    """A list of typical texts for each class, by its name."""


class AuditOptions(TypedDict, total=False):
    """The options of `audit`."""

    guess: str | Sequence[str]
    """The columns that hold guesses; a blank is none."""
    guess_confidence: str
    """How sure each guess is, on any scale."""
    port: int
    """The page's port (default: any that is free)."""
    concurrency: int
    """Call the source for this many rows at once."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    question: str
    """What the source is being asked; answers to another question never count."""
    show: str | Sequence[str]
    """The columns to show (default: all but labels, guesses and predictions)."""
    ask_once: bool
    """The source always answers equal inputs alike, so ask each once; a certificate names this assumption."""
    source_name: str
    """Names who or what answers, and so vouches that its earlier answers still count."""
    recheck: int
    """With a target, ask this many answered rows again, on top of the budget, to see if the source agrees with
    itself."""
    id: str
    """A key that names each row, so that answers survive changes to the columns that are not shown."""
    people: str | Sequence[str]
    """The people who answer, each of whom gets a link of their own."""
    overlap: float
    """The share of rows that a second person answers too (default: 0.1)."""
    host: str
    """Listen on this address, such as 0.0.0.0, so that other machines can open the page (default: 127.0.0.1)."""
    accuracy: float
    """At least this share of all rows is right, such as 0.95."""
    precision: float
    """At least this share of the rows called positive is right."""
    recall: float
    """At least this share of the positive rows is found."""
    false_positive_rate: float
    """At most this share of the other rows is called positive."""
    f1: float
    """The harmonic mean of precision and recall is at least this."""
    positive: Label
    """The class that a target is about; in the papers' methods, the one that needs a token."""
    confidence: float
    """How sure the certificate is (default: 0.95)."""
    budget: int
    """Ask at most this many rows (default without a target: 200)."""
    classes: Iterable[Label]
    """The classes that a source may give, in the order of their number keys (default: the rule's)."""
    population: bool
    """Speak for the whole that the file was sampled from."""
    abstain: bool
    """Give no prediction for a row with none of the rule's tokens, or too close to call."""
    seed: int
    """Fixes the draw of a new attempt (default: 0)."""
    tags: bool
    """A row has any number of the classes, written as a;b."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    out: str | PathLike[str]
    """Also save the rule with its certificate here."""
    journal: str | PathLike[str]
    """The file of answers to go on from, such as an earlier result's `journal` (default: a new one)."""
    report: str | PathLike[str]
    """Also write an HTML page about the claim, to hand over."""
    report_rows: bool
    """Put the rule and the mistaken rows' inputs in the report too."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""
    descriptions: Mapping[Any, str]
    """A sentence for each class, by its name."""


class CountOptions(TypedDict, total=False):
    """The options of `count`."""

    score: str
    """Learn a cut-off on this number."""
    text: str
    """Learn from the words and phrases in these columns."""
    categories: str | Sequence[str]
    """Learn from the whole values of these columns."""
    numbers: str | Sequence[str]
    """Learn from thresholds on these columns."""
    vectors: str
    """A column that holds each row's vector, which teaches as an encoder does."""
    guess: str | Sequence[str]
    """The columns that hold guesses; a blank is none."""
    guess_confidence: str
    """How sure each guess is, on any scale."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    port: int
    """The page's port (default: any that is free)."""
    concurrency: int
    """Call the source for this many rows at once."""
    question: str
    """What the source is being asked; answers to another question never count."""
    show: str | Sequence[str]
    """The columns to show (default: all but labels, guesses and predictions)."""
    ask_once: bool
    """The source always answers equal inputs alike, so ask each once; a certificate names this assumption."""
    source_name: str
    """Names who or what answers, and so vouches that its earlier answers still count."""
    recheck: int
    """With a target, ask this many answered rows again, on top of the budget, to see if the source agrees with
    itself."""
    id: str
    """A key that names each row, so that answers survive changes to the columns that are not shown."""
    people: str | Sequence[str]
    """The people who answer, each of whom gets a link of their own."""
    overlap: float
    """The share of rows that a second person answers too (default: 0.1)."""
    host: str
    """Listen on this address, such as 0.0.0.0, so that other machines can open the page (default: 127.0.0.1)."""
    budget: int
    """Ask at most this many rows, skips and earlier runs included."""
    more: int
    """Ask at most this many more rows."""
    within: float
    """Stop once every range reaches no further than this to either side of its middle, such as 0.02."""
    confidence: float
    """How sure each range is (default: 0.95)."""
    label: str
    """Labels that the table already has; a blank is an unlabeled row."""
    label_if: str
    """Read a label only where this holds, as answer=accept."""
    unlabelled: Label | Iterable[Label]
    """Labels that mean "no label", as a blank does, such as -1."""
    classes: Iterable[Label]
    """The classes, as they should be spelt."""
    hints: Mapping[Any, Sequence[str]]
    """Words that speak for each class."""
    ignore: str | Sequence[str]
    """Words to keep out of the rule."""
    seed: int
    """Fixes every random choice (default: 0)."""
    tags: bool
    """A row has any number of the classes, written as a;b."""
    report: str | PathLike[str]
    """Also write an HTML page about the claim, to hand over."""
    journal: str | PathLike[str]
    """The file of answers to go on from, such as an earlier result's `journal` (default: a new one)."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""
    descriptions: Mapping[Any, str]
    """A sentence for each class, by its name."""
    examples: Mapping[Any, Sequence[str]]
    """A list of typical texts for each class, by its name."""


class MatchOptions(TypedDict, total=False):
    """The options of `match`."""

    id: str
    """The column that names each record; LEFT=RIGHT if the tables call it differently."""
    on: str | Sequence[str]
    """The columns to compare; title=name pairs two names (default: the shared ones, less keys and constants)."""
    one_to_one: bool
    """No record has two matches (default: worked out from the tables and the answers)."""
    seed: int
    """Fixes every random choice (default: 0)."""
    budget: int
    """Ask at most this many questions, earlier runs included (default without a target: 50)."""
    more: int
    """Ask at most this many more questions."""
    precision: float
    """On average, at least this share of a record's matches is right."""
    recall: float
    """On average, at least this share of a record's true matches is found."""
    confidence: float
    """How sure the certificate is (default: 0.95)."""
    port: int
    """The page's port (default: any that is free)."""
    concurrency: int
    """Call the source for this many rows at once."""
    show: str | Sequence[str]
    """Further columns to show (default: all, but an LLM gets only those that are compared)."""
    question: str
    """Says when two records are the same; answers to another question never count."""
    source_name: str
    """Names who or what answers, and so vouches that its earlier answers still count."""
    recheck: int
    """With a target, ask this many answered rows again, on top of the budget, to see if the source agrees with
    itself."""
    people: str | Sequence[str]
    """The people who answer, each of whom gets a link of their own."""
    overlap: float
    """The share of rows that a second person answers too (default: 0.1)."""
    host: str
    """Listen on this address, such as 0.0.0.0, so that other machines can open the page (default: 127.0.0.1)."""
    explain: bool
    """Add what each column says for or against each match."""
    column: str
    """The name of the column of clusters (default: cluster)."""
    overwrite: bool
    """Replace a column of that name."""
    journal: str | PathLike[str]
    """The file of answers to go on from, such as an earlier result's `journal` (default: a new one)."""
    report: str | PathLike[str]
    """Also write an HTML page about the claim, to hand over."""
    report_rows: bool
    """Put the rule and the mistaken rows' inputs in the report too."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""


class DiffOptions(TypedDict, total=False):
    """The options of `diff`."""

    abstain: bool
    """Give no prediction for a row with none of the rule's tokens, or too close to call (default: if it was
    certified so)."""
    port: int
    """The page's port (default: any that is free)."""
    concurrency: int
    """Call the source for this many rows at once."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    question: str
    """What the source is being asked; answers to another question never count."""
    show: str | Sequence[str]
    """The columns to show (default: all but labels, guesses and predictions)."""
    ask_once: bool
    """The source always answers equal inputs alike, so ask each once; a certificate names this assumption."""
    source_name: str
    """Names who or what answers, and so vouches that its earlier answers still count."""
    recheck: int
    """With a target, ask this many answered rows again, on top of the budget, to see if the source agrees with
    itself."""
    id: str
    """A key that names each row, so that answers survive changes to the columns that are not shown."""
    budget: int
    """Ask at most this many rows (default: 200)."""
    confidence: float
    """How sure the verdict is (default: 0.95)."""
    classes: Iterable[Label]
    """The classes that a source may give, in the order of their number keys (default: the rule's)."""
    seed: int
    """Fixes the draw of a new attempt (default: 0)."""
    journal: str | PathLike[str]
    """The file of answers to go on from, such as an earlier result's `journal` (default: a new one)."""
    report: str | PathLike[str]
    """Also write an HTML page about the claim, to hand over."""
    report_rows: bool
    """Put the rule and the mistaken rows' inputs in the report too."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""


class ApplyOptions(TypedDict, total=False):
    """The options of `apply`."""

    explain: bool
    """Add a column with the tokens that decided."""
    margin: bool
    """Add a column with the lead in points, or the distance from the cut-off."""
    probability: bool
    """Add a column with the chance that the prediction is right; it needs a model."""
    abstain: bool
    """Give no prediction for a row with none of the rule's tokens, or too close to call (default: if it was
    certified so)."""
    journal: str | PathLike[str]
    """Put these answers in place of predictions, and add labelled_by."""
    column: str
    """The name of the new column (default: prediction)."""
    overwrite: bool
    """Replace a column of that name."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""


class VerifyOptions(TypedDict, total=False):
    """The options of `verify`."""

    claim: int
    """The claim to check, as its report numbers it (default: the rule's, or else the latest)."""
    column: str
    """The column that label or match wrote (default: the one that it added)."""
    answers_from: str
    """The column that answered, if the source was given another name."""
    id: str
    """The pairs' key."""
    guess: str | Sequence[str]
    """The columns that hold guesses; a blank is none."""
    guess_confidence: str
    """How sure each guess is, on any scale."""
    embed: Embed | str
    """A sentence encoder, by hub name or folder, or a function from texts to vectors."""
    embed_url: str
    """Send the texts to this OpenAI-compatible service, and run no model here."""
    timeout: float
    """How many seconds the service at `embed_url` may take."""
    decimal: str
    """The decimal mark of numbers, "," or "." (default: what its cells show)."""
