"""Cases as subgraphs: writing, finding and reading them."""
