"""Storms: best tracks, forecasts, and each country's losses. Each loader is imported only when it is tried."""

from casegraph.graph.model.case import Case
from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.sheet import Sheet


def read_track_file(file: InputFile) -> list[Case] | None:
    """The storms of a file that is too large to be read whole, or `None` if it is no such file."""
    from casegraph.loaders.tracks.ibtracs import stream_ibtracs

    return stream_ibtracs(file) if file.path.suffix.lower() == ".csv" else None


def read_track_sheet(file: InputFile, sheet: Sheet) -> list[Case] | None:
    """The storms of IBTrACS, EM-DAT or a table of fixes, or `None` if the sheet is none of these."""
    from casegraph.loaders.tracks.emdat import read_emdat
    from casegraph.loaders.tracks.fix_tables import read_fix_table
    from casegraph.loaders.tracks.ibtracs import read_ibtracs

    readings = (read(file, sheet) for read in (read_ibtracs, read_emdat, read_fix_table))
    return next((cases for cases in readings if cases is not None), None)


def read_track_text(file: InputFile, text: str) -> list[Case] | None:
    """The storms of a best track, an ATCF deck or a warning, or `None` if the text is none of these."""
    from casegraph.loaders.tracks.atcf import read_atcf
    from casegraph.loaders.tracks.forecasts import read_forecast_file
    from casegraph.loaders.tracks.texts import read_best_tracks

    readings = (read(file, text) for read in (read_best_tracks, read_atcf, read_forecast_file))
    return next((cases for cases in readings if cases is not None), None)
