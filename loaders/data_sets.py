"""The published data sets from which a base can start: where each is, whose it is, and on what terms."""

from dataclasses import dataclass

BASINS = {
    "WP": "western North Pacific",
    "EP": "eastern North Pacific",
    "NA": "North Atlantic",
    "NI": "North Indian",
    "SI": "South Indian",
    "SP": "South Pacific",
    "SA": "South Atlantic",
}


@dataclass(frozen=True)
class DataSet:
    holds: str
    publisher: str
    terms: str
    folder: str = ""
    """Its address on the web, if it can be downloaded."""
    file: str = ""
    steps: tuple[str, ...] = ()
    """How to get it by hand, if it cannot."""

    def addresses(self, basins: list[str], folder: str | None = None) -> list[str]:
        """One for each basin, or one for the whole. `folder` is a mirror's.

        >>> DATA_SETS["ibtracs"].addresses(["WP"], "https://example.org/copy/")
        ['https://example.org/copy/ibtracs.WP.list.v04r01.csv']
        """
        start = (folder or self.folder).rstrip("/")
        return [f"{start}/{self.file.format(basin=basin)}" for basin in dict.fromkeys(basins or ["ALL"])]


DATA_SETS = {
    "noaa": DataSet(
        "Spills and threats of one, mostly in US waters (3 MB)",
        "IncidentNews, by NOAA's Office of Response and Restoration",
        "in the public domain",
        "https://incidentnews.noaa.gov/raw",
        "incidents.csv",
    ),
    "ibtracs": DataSet(
        "The best tracks of the world's tropical cyclones (over 300 MB whole)",
        "IBTrACS v04r01, by NOAA's National Centers for Environmental Information",
        "open; cite Knapp et al. 2010 (doi:10.1175/2009BAMS2755.1) and Gahtan et al. 2024 (doi:10.25921/82ty-9e16)",
        "https://www.ncei.noaa.gov/data/international-best-track-archive-for-climate-stewardship-ibtracs"
        "/v04r01/access/csv",
        "ibtracs.{basin}.list.v04r01.csv",
    ),
    "maib": DataSet(
        "Occurrences in UK waters or on UK ships, with their vessels and persons",
        "the data portal of the UK Marine Accident Investigation Branch",
        "Crown copyright, under the Open Government Licence v3.0",
        steps=(
            "Open https://maps.dft.gov.uk/maib-data-portal/web-pages/download_files_section.html; it needs no account.",
            "Save the three CSV files, of occurrences, vessels and affected persons, in one folder.",
            "Run `casegraph load FOLDER`.",
        ),
    ),
    "gisis": DataSet(
        "Ship casualties worldwide",
        "GISIS, by the International Maritime Organization",
        "the IMO's, which you accept when you register",
        steps=(
            "Register for a free public account at https://gisis.imo.org, and sign in.",
            "In the module Marine Casualties and Incidents, search by a range of dates.",
            "Download the results as CSV into one folder. Ranges may overlap.",
            "Run `casegraph load FOLDER`.",
        ),
    ),
    "emdat": DataSet(
        "The deaths, people affected and damage of each tropical cyclone, by country",
        "EM-DAT, by CRED / UCLouvain",
        "CRED's, which you accept when you register; commercial use needs a licence",
        steps=(
            "Register at https://public.emdat.be, and sign in.",
            "Download the table of disasters as .xlsx. Rows that are not tropical cyclones are left out on loading.",
            "Run `casegraph fetch ibtracs` for the storms' tracks, and then `casegraph load FILE`.",
        ),
    ),
}
