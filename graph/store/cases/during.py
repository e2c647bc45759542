"""Linking accidents to the typhoons during which they happened, whichever of the two was stored first."""

from functools import cache

from casegraph.graph.identity.storms import BASIN, LAST_DAY, Storm, storm_during
from casegraph.graph.store.gateway import Gateway


def link_accidents_to_storms(gateway: Gateway) -> None:
    accidents, rows = gateway.read("cases/storms_and_accidents", last_day=LAST_DAY, basin=BASIN)[0]
    storms = [Storm(*row) for row in rows]

    @cache
    def storm_key(name: str | None, date: str | None) -> str | None:
        return storm_during(name, date, storms) if name else None

    links = [
        {"accident": key, "storm": storm}
        for key, name, date, linked in accidents
        if linked != ([storm] if (storm := storm_key(name, date)) else [])
    ]
    if links:
        gateway.write("cases/link_during", links=links, alters_base=False)
