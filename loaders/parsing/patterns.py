"""Regular expressions that are compiled when first used. One text needs few of the hundreds that the loaders have."""

import re
from typing import Any, cast


class _Pattern:
    def __init__(self, regex: str, flags: int) -> None:
        self.pattern, self._flags = regex, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)  # From now on it is found without this method.
        return found


def pattern(regex: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for use through its methods.

    >>> pattern("[0-9]+").findall("22 crew")
    ['22']
    """
    return cast("re.Pattern[str]", _Pattern(regex, flags))
