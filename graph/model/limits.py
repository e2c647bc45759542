"""The values that a real ship, sea or storm can have, in the vocabulary's units and with room to spare."""

PLAUSIBLE: dict[str, tuple[float, float]] = {
    "Year built": (1800, 2100),
    "Length": (2, 500),
    "Gross tonnage": (0, 1e6),
    "Wave height": (0, 35),
    "Wind strength": (0, 17),
    "Wind force": (0, 18),
    "Maximum wind speed": (0, 125),
    "Landfall wind speed": (0, 125),
    "Central pressure": (800, 1100),
    "Landfall pressure": (800, 1100),
    "Affected people": (0, 3e8),
    "Evacuated people": (0, 5e7),
    "Deaths": (0, 1e6),
}
