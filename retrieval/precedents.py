from casegraph.retrieval.index.precedents import Precedents as Precedents
