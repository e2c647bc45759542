"""A storm's grade and force, on China's scales for every agency."""

from bisect import bisect_right

from casegraph.graph.vocabulary import builtin_vocabulary

PEAK_WIND, PEAK_PRESSURE = "Maximum wind speed", "Central pressure"
(GRADE,) = (entry for entry in builtin_vocabulary().attributes if entry.name == "Grade")
GRADES = [term.name for term in GRADE.terms]
# The least wind, in m/s, of each grade, from China's standard GB/T 19201.
_GRADE_WINDS = (10.8, 17.2, 24.5, 32.7, 41.5, 51.0)
# The least wind, in m/s, of forces 1 to 17: Beaufort's scale, as China's standard GB/T 28591 extends it.
_FORCE_WINDS = (0.3, 1.6, 3.4, 5.5, 8.0, 10.8, 13.9, 17.2, 20.8, 24.5, 28.5, 32.7, 37.0, 41.5, 46.2, 51.0, 56.1)
_TOP_OF_FORCE_17 = 61.2


def wind_force(wind: float) -> int:
    """Of a wind in m/s.

    >>> wind_force(45)
    14
    """
    return bisect_right(_FORCE_WINDS, round(wind, 1))


def wind_of_force(force: float) -> float:
    """The middle of its band, in m/s; 0 for a calm.

    >>> wind_of_force(14), wind_force(wind_of_force(17))
    (43.85, 17)
    """
    ends, band = (0, *_FORCE_WINDS, _TOP_OF_FORCE_17), min(round(force), len(_FORCE_WINDS))
    return (ends[band] + ends[band + 1]) / 2 if band > 0 else 0


def wind_of_grade(grade: object) -> float:
    """The middle of its band, in m/s; 0 for anything that is no grade.

    >>> wind_of_grade("Severe Typhoon"), wind_of_grade(None)
    (46.25, 0)
    """
    ends = (*_GRADE_WINDS, _TOP_OF_FORCE_17)
    return next(((ends[rank] + ends[rank + 1]) / 2 for rank, name in enumerate(GRADES) if name == grade), 0)


def wind_of_pressure(pressure: float) -> float:
    """The usual wind, in m/s, at a central pressure in hPa, by Atkinson and Holliday's relation.

    >>> round(wind_of_pressure(950))
    48
    """
    return float(3.45 * max(1010 - pressure, 0) ** 0.644)


def grade_of(wind: float) -> str | None:
    """Of a wind in m/s.

    >>> grade_of(45), grade_of(9)
    ('Severe Typhoon', None)
    """
    rank = bisect_right(_GRADE_WINDS, round(wind, 1))
    return GRADES[rank - 1] if rank else None
