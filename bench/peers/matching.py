"""The pairwise F1 of three tools that match records. A task is one table or two, and each record has an id."""

import contextlib
import logging
import multiprocessing
import random
import resource
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

Pairs = set[frozenset[str]]
Frames = list[pd.DataFrame]

DEDUPE_ANSWERS = 50
DEDUPE_LIMITS = {resource.RLIMIT_CPU: 120, resource.RLIMIT_AS: 8 * 2**30}
MOST_JOINED_PAIRS = 1_000_000
LONG_TEXT = 120


def f1(called: Iterable[Iterable[str]], truth: Pairs) -> float:
    """Score some pairs, in points."""
    pairs = set(map(frozenset, called))
    return 200 * len(pairs & truth) / (len(pairs) + len(truth))


def chained(links: pd.DataFrame) -> list[tuple[str, str]]:
    """Give all the pairs within the clusters that these links make, or none if the clusters have run together."""
    places, ids = pd.factorize(pd.concat([links.one, links.other]))
    graph = coo_array((np.ones(len(links)), tuple(np.split(places, 2))), shape=(len(ids), len(ids)))
    clusters = connected_components(graph, directed=False)[1]
    if (np.bincount(clusters) ** 2).sum() > 2 * MOST_JOINED_PAIRS:
        return []
    members = np.split(ids.to_numpy()[clusters.argsort()], np.bincount(clusters).cumsum())
    return [pair for group in members for pair in combinations(group, 2)]


def in_hindsight(links: pd.DataFrame, tables: Frames, truth: Pairs) -> float:
    """Score the best cut-off: of the links as they are, and of their clusters or of each other's best matches."""
    ranked = links.sort_values("score", ascending=False, kind="stable")
    mutual = ranked[~ranked.one.duplicated() & ~ranked.other.duplicated()]
    results = []
    for count in np.geomspace(len(truth) / 20, 3 * len(truth), 60).astype(int):
        tidied = chained(ranked[:count]) if len(tables) == 1 else mutual[["one", "other"]][:count].to_numpy()
        results += [f1(ranked[["one", "other"]][:count].to_numpy(), truth), f1(tidied, truth)]
    return max(results)


def tfidf(tables: Frames, truth: Pairs) -> float:
    """Link each record to its nearest by words, or by runs of three letters."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.neighbors import NearestNeighbors

    texts = [table.drop(columns="id").fillna("").agg(" ".join, axis=1) for table in tables]
    results = []
    for terms in ({"token_pattern": r"\w+"}, {"analyzer": "char_wb", "ngram_range": (3, 3)}):
        weights = TfidfVectorizer(sublinear_tf=True, **terms).fit(pd.concat(texts))
        index = NearestNeighbors(n_neighbors=20, metric="cosine").fit(weights.transform(texts[-1]))
        distances, nearest = index.kneighbors(weights.transform(texts[0]))
        ends = np.sort([tables[0].id.to_numpy().repeat(20), tables[-1].id.to_numpy()[nearest.ravel()]], axis=0)
        links = pd.DataFrame({"one": ends[0], "other": ends[1], "score": -distances.ravel()})
        results.append(in_hindsight(links.query("one != other").drop_duplicates(["one", "other"]), tables, truth))
    return max(results)


def splink_links(tables: Frames) -> pd.DataFrame:
    """Train Splink with no labels. It compares every short column, and blocks on each that makes few enough pairs."""
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink.comparison_library import JaroWinklerAtThresholds
    from splink.internals.exceptions import SplinkException

    records = pd.concat(tables).drop(columns="id")
    short = [name for name in records if records[name].str.len().mean() < LONG_TEXT]
    keys = {f'"{name}"': records[name] for name in short}
    keys |= {f'substr("{name}", 1, 4)': records[name].str[:4] for name in short}
    allowed = max(2_000_000, 50 * len(records))
    rules = [block_on(key) for key, values in keys.items() if (values.value_counts() ** 2).sum() < allowed]
    settings = SettingsCreator(
        "dedupe_only" if len(tables) == 1 else "link_only",
        comparisons=[JaroWinklerAtThresholds(name).configure(term_frequency_adjustments=True) for name in short],
        blocking_rules_to_generate_predictions=rules,
        probability_two_random_records_match=1 / len(records),
        unique_id_column_name="id",
    )
    database = DuckDBAPI()
    linker = Linker([database.register(table[["id", *short]]) for table in tables], settings)
    logging.disable(logging.WARNING)
    linker.training.estimate_u_using_random_sampling(max_pairs=300_000, seed=0)
    for rule in rules[:3]:
        # A rule that makes no pairs teaches nothing, and the others still do.
        with contextlib.suppress(SplinkException):
            linker.training.estimate_parameters_using_expectation_maximisation(rule)
    links = linker.inference.predict(threshold_match_weight=-20).as_duckdbpyrelation()
    return links.select("id_l AS one, id_r AS other, match_weight AS score").df()


def splink(tables: Frames, truth: Pairs) -> float:
    """Score Splink's links."""
    return in_hindsight(splink_links(tables), tables, truth)


def dedupe(tables: Frames, truth: Pairs) -> float:
    """Answer dedupe's own questions, and take its own cut-off."""
    from dedupe import Dedupe, RecordLink, variables

    for limit, most in DEDUPE_LIMITS.items():
        resource.setrlimit(limit, (most, most))
    random.seed(0)
    np.random.seed(0)
    fields = [
        variables.Text(name, corpus=cells.dropna().tolist(), has_missing=True)
        if cells.str.len().mean() > LONG_TEXT
        else variables.String(name, has_missing=cells.hasnans)
        for name, cells in pd.concat(tables).drop(columns="id").items()
    ]
    sides = [
        table.astype(object).where(table.notna(), None).set_index("id", drop=False).to_dict("index") for table in tables
    ]
    tool = (Dedupe if len(tables) == 1 else RecordLink)(fields, num_cores=0, in_memory=True)
    tool.prepare_training(*sides)
    for _ in range(DEDUPE_ANSWERS):
        [pair] = tool.uncertain_pairs()
        kind = "match" if frozenset(record["id"] for record in pair) in truth else "distinct"
        tool.mark_pairs({"match": [], "distinct": [], kind: [pair]})
    tool.train()
    groups = tool.partition(*sides) if len(tables) == 1 else tool.join(*sides)
    return f1((pair for ids, _ in groups for pair in combinations(ids, 2)), truth)


def frame_of(table: pd.DataFrame) -> pd.DataFrame:
    """Put the compared cells in lower case, and mark the blank ones as missing."""
    return table.apply(lambda cells: cells if cells.name == "id" else cells.str.lower().replace("", None))


def score(tool: str, tables: list[list[dict[str, str]]], pairs: list[list[str]]) -> float | None:
    """Give a tool's F1, or None if it ran out of time or memory."""
    frames, truth = [frame_of(pd.DataFrame(rows)) for rows in tables], set(map(frozenset, pairs))
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as apart:
        try:
            return apart.submit({"TF-IDF": tfidf, "Splink": splink, "dedupe": dedupe}[tool], frames, truth).result()
        except (BrokenProcessPool, MemoryError):
            return None
