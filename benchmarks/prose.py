"""A whole answer from prose, against two searches that only find the ten best texts.

python benchmarks/prose.py [SCALE]
"""

import gc
import sys
from collections.abc import Iterator
from itertools import accumulate, product
from random import Random

import bm25s
import Stemmer
from database import fresh_base
from invented_cases import SCENARIOS, SHIP_TYPES
from timing import HEADER, Row, in_turns

from casegraph import Case, Retriever, read_text
from casegraph.graph.server import open_driver
from casegraph.graph.support.batching import batches
from casegraph.retrieval.index.terms import thesaurus

INDEX = """
CREATE FULLTEXT INDEX narratives FOR (n:Narrative) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
"""
ADD = "UNWIND $texts AS text CREATE (:Narrative {text: text})"
TOP_TEN = "CALL db.index.fulltext.queryNodes('narratives', $words, {limit: 10}) YIELD node RETURN node.text"


def sentences(seed: int) -> Iterator[str]:
    """Twelve words each, drawn by Zipf's law from words of the sea and then 27,000 invented ones."""
    words = [meaning[1:] for meaning in thesaurus().sought]
    Random(0).shuffle(words)
    words += map("".join, product(map("".join, product("bdklmprstv", "aou")), repeat=3))
    weights, random = list(accumulate(1 / (rank + 10) for rank in range(len(words)))), Random(seed)
    while True:
        yield " ".join(random.choices(words, cum_weights=weights, k=12)) + "."


def narratives(count: int) -> Iterator[Case]:
    """Six sentences each: about as many words as a real casualty summary has, besides the small ones."""
    random, told = Random(1), sentences(1)
    for number in range(count):
        vessel = {"Ship type": random.choice(SHIP_TYPES), "Gross tonnage": random.randint(50, 90_000)}
        yield Case(
            id=number,
            kind="accident",
            summary=" ".join(next(told) for _ in range(6)),
            objects=[{"role": "vulnerable", "name": "Vessel", "attributes": vessel}],
            scenarios=[{"type": name} for name in random.sample(SCENARIOS, 2)],
        )


def rows(scale: float = 1) -> Iterator[Row]:
    count, asked = round(100_000 * scale), sentences(2)
    retriever, texts = Retriever(narratives(count)), [case.summary for case in narratives(count)]
    # Each of our two rows has texts of its own, so that neither finds the other's work kept.
    reports, typed = ([next(asked).rstrip(".") for _ in range(400)] for _ in range(2))
    stemmer, peer = Stemmer.Stemmer("english"), bm25s.BM25()
    peer.index(bm25s.tokenize(texts, stemmer=stemmer, show_progress=False), show_progress=False)

    def by_bm25s(report: str) -> object:
        words = bm25s.tokenize(report, stemmer=stemmer, return_ids=False, show_progress=False)
        return peer.retrieve(words, k=10, show_progress=False)

    with fresh_base() as (base, _), open_driver(base.address) as driver:
        for batch in batches(texts, 5_000):
            driver.execute_query(ADD, texts=batch)
        driver.execute_query(INDEX)
        driver.execute_query("CALL db.awaitIndexes(600)")
        contestants = [
            (retriever.retrieve, [read_text(report, kind="accident") for report in reports]),
            (lambda report: retriever.retrieve(read_text(report, kind="accident")), typed),
            (lambda report: driver.execute_query(TOP_TEN, words=report), reports),
            (by_bm25s, reports),
        ]
        in_turns(*((work, inputs[100:]) for work, inputs in contestants))  # To warm each up.
        gc.collect()
        ours, with_reading, neo4j, plain = in_turns(*((work, inputs[:100]) for work, inputs in contestants))
    work = f"A whole answer from prose, {count:,} narratives"
    yield Row(work, ours, "Neo4j's full-text top ten", neo4j, 2)
    yield Row("The same, with the reading of the text", with_reading, "Neo4j's full-text top ten", neo4j, 2)
    yield Row(work, ours, "`bm25s`, top ten", plain, 0)


if __name__ == "__main__":
    print(HEADER)
    for row in rows(*map(float, sys.argv[1:])):
        print(row, flush=True)
