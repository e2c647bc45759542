from casegraph.graph.results.fits import pinned as pinned
