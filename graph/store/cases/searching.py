"""Searching the cases' prose, by the same rules as the saved query `search`."""

from casegraph.graph.store.gateway import Gateway


def cases_with_words(gateway: Gateway, text: str) -> dict[str, set[str]]:
    """Each word or quoted phrase of the text, in lower case, with the keys of the cases whose prose holds it.

    Endings do not count, a phrase keeps every word, and "IMO 8913253" is the one term 8913253. Words as common as
    "the" are no terms.
    """
    return {term: set(keys) for term, keys in gateway.read("cases/words_in_prose", words=text)}
