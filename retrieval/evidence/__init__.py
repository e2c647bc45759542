"""How alike a target and a precedent are under the default methods. `protocol` says how to add a kind of evidence."""
