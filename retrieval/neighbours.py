from casegraph.retrieval.links.neighbours import nearest_cases as nearest_cases
