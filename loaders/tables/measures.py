"""The unit of bare figures, where the table's other figures show that it is not the vocabulary's."""

from statistics import median

from casegraph.loaders.mapping import UNIT_IN_DOUBT
from casegraph.loaders.parsing.cells import written_unit
from casegraph.loaders.tables.profiles import number_in
from casegraph.loaders.tables.table import Table

_PRESSURE_OF = {"Maximum wind speed": "Central pressure", "Landfall wind speed": "Landfall pressure"}
# A wind over the knots that its pressure suggests. Agencies differ by a fifth, and mph lie just above the knots.
_WIND_BANDS = ((0.74, "m/s"), (0.8, UNIT_IN_DOUBT), (1.33, "kt"), (1.55, UNIT_IN_DOUBT), (2.6, "km/h"))
_WEAKEST_TELLING = 997  # hPa. Above it, the pressure says little of the wind.
_RARE_WINDS = {"Maximum wind speed": 80, "Landfall wind speed": 80, "Wind speed": 45}  # m/s
_LENGTH_IN_FEET = 11  # A length over the cube root of the gross tonnage is about 6 in metres, and so 19 in feet.


def evident_units(table: Table, guessed: set[int]) -> dict[int, tuple[str, str]]:
    """By column, the unit and the reason for it. The unit is `UNIT_IN_DOUBT` where only the user can say."""
    places = {c.name: index for index, c in table.columns.items() if not c.ignore and c.object != "Other vessel"}
    found = {}
    for name, index in places.items():
        if table.columns[index].unit or name not in (*_RARE_WINDS, "Length") or not _bare(table, index):
            continue
        if name == "Length":
            pairs = _pairs(table, index, places.get("Gross tonnage"))
            if pairs and median(length / tonnage ** (1 / 3) for length, tonnage in pairs) > _LENGTH_IN_FEET:
                found[index] = "ft", "in metres the ships would be too long for their tonnage"
        elif unit := _wind_unit(table, index, places.get(_PRESSURE_OF.get(name, "-"))):
            found |= {index: (unit, "that fits the pressures")} if unit != "m/s" or index in guessed else {}
        elif index in guessed or _tenth_highest(_bare(table, index)) > _RARE_WINDS[name]:
            found[index] = UNIT_IN_DOUBT, ""
    for index, column in table.columns.items():
        if column.unit == "M" and column.name == "Visibility distance" and max(_bare(table, index), default=0) < 50:
            found[index] = "nm", "M is the chart's sign for it"
    return found


def _wind_unit(table: Table, wind: int, pressure: int | None) -> str | None:
    """By Atkinson and Holliday's relation, in which 950 hPa goes with 6.7 (1010 - 950)^0.644 = 94 knots."""
    pairs = [(speed, hpa) for speed, hpa in _pairs(table, wind, pressure) if 850 < hpa <= _WEAKEST_TELLING]
    if not pairs:
        return None
    ratio = median(speed / (6.7 * (1010 - hpa) ** 0.644) for speed, hpa in pairs)
    return next((unit for most, unit in _WIND_BANDS if ratio < most), UNIT_IN_DOUBT)


def _bare(table: Table, index: int) -> list[float]:
    texts = [text for text in set(table.texts(index)) if (unit := written_unit(text)) and not unit.name]
    return [number for number in map(number_in, texts) if number]


def _tenth_highest(numbers: list[float]) -> float:
    return sorted(numbers, reverse=True)[len(numbers) // 10]


def _pairs(table: Table, index: int, other: int | None) -> list[tuple[float, float]]:
    rows = table.body[:: len(table.body) // 500 + 1] if other is not None else []
    bare = (row for row in rows if (unit := written_unit(row.cell(index))) and not unit.name)
    pairs = ((number_in(row.cell(index)), number_in(row.cell(other or 0))) for row in bare)
    return [(first, second) for first, second in pairs if first and second and first > 0 and second > 0]
