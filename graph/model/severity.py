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

    def casualty_scenario(self, dead_or_missing: float, seriously_injured: float) -> str:
        major = dead_or_missing >= self.major_dead_or_missing or seriously_injured >= self.major_serious_injuries
        return CASUALTY_SCENARIOS[major]

    def leakage_scenario(self, tonnes: float) -> str:
        return LEAKAGE_SCENARIOS[tonnes >= self.major_leakage_tonnes]
