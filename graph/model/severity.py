"""Where casualties and leakage become major. The thresholds are this project's, not the paper's."""

from dataclasses import dataclass

MISSING = "Personnel Missing"
CASUALTY_SCENARIOS = ("General Personnel Casualties", "Major Personnel Casualties")
LEAKAGE_SCENARIOS = ("General Pollutant Leakage", "Major Pollutant Leakage")


@dataclass(frozen=True)
class Thresholds:
    major_dead_or_missing: int = 3
    major_serious_injuries: int = 10
    major_leakage_tonnes: float = 100
