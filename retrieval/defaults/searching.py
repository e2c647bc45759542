from casegraph.retrieval.evidence.search import LARGE_BASE as LARGE_BASE
