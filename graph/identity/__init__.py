"""Which records are of the same event. Every rule about that stands in this package.

`sameness` judges a pair, at one of the levels of `Sameness`. `twins` finds the pairs in a whole base, for `check`,
the vote and evaluation alike. `storms` knows how storms are named, numbered and dated.
"""
