"""Accident reports in prose, in English and Chinese."""

from casegraph.loaders.reports.drafts import read_report
from casegraph.loaders.reports.narrative import Narrative, read_narrative
from casegraph.loaders.reports.targets import case_from_text

__all__ = ["SUFFIXES", "Narrative", "case_from_text", "read_narrative", "read_report"]

SUFFIXES = frozenset({".pdf", ".docx", ".doc", ".wps", ".html", ".htm", ".md", ".markdown", ".txt"})
