"""Settings, read from environment variables."""

import os
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator

from casegraph.graph.errors import UsageError
from casegraph.graph.model.severity import Thresholds


def _folder(path: Path) -> Path:
    try:
        path = path.expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"the home folder in {path} is unknown") from None
    if os.path.isfile(path):  # noqa: PTH113  Path.is_file raises where a parent folder is unreadable.
        raise ValueError(f"{path} is a file, and a folder is needed")
    return path


def _web_address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give an address starting with https:// or http://")
    return parts.geturl().rstrip("/")


Folder = Annotated[Path, AfterValidator(_folder)]
Port = Annotated[int, Field(ge=1, le=65535)]


class Settings(BaseModel):
    """Each field's alias is its environment variable."""

    model_config = ConfigDict(frozen=True, validate_by_name=True, extra="forbid", hide_input_in_errors=True)

    home: Folder = Field(
        alias="CASEGRAPH_HOME", default_factory=lambda: platformdirs.user_data_path("casegraph", appauthor=False)
    )
    cache: Folder = Field(
        alias="CASEGRAPH_CACHE", default_factory=lambda: platformdirs.user_cache_path("casegraph", appauthor=False)
    )
    maven_mirror: Annotated[str, AfterValidator(_web_address)] | None = Field(
        default=None, alias="CASEGRAPH_MAVEN_MIRROR", repr=False
    )
    bolt_port: Port | None = Field(default=None, alias="CASEGRAPH_BOLT_PORT")
    http_port: Port | None = Field(default=None, alias="CASEGRAPH_HTTP_PORT")

    neo4j_uri: str | None = Field(default=None, alias="NEO4J_URI", repr=False)
    neo4j_username: str = Field(default="neo4j", alias="NEO4J_USERNAME")
    neo4j_password: SecretStr | None = Field(default=None, alias="NEO4J_PASSWORD")
    neo4j_database: str | None = Field(default=None, alias="NEO4J_DATABASE")

    model_url: Annotated[str, AfterValidator(_web_address)] | None = Field(
        default=None, alias="CASEGRAPH_MODEL_URL", repr=False
    )
    model_name: str = Field(default="", alias="CASEGRAPH_MODEL")
    model_key: SecretStr | None = Field(default=None, alias="CASEGRAPH_MODEL_KEY")
    model_seconds: float = Field(default=120, alias="CASEGRAPH_MODEL_SECONDS", gt=0, allow_inf_nan=False)

    major_dead_or_missing: int = Field(
        default=Thresholds.major_dead_or_missing, alias="CASEGRAPH_MAJOR_DEAD_OR_MISSING", gt=0
    )
    major_serious_injuries: int = Field(
        default=Thresholds.major_serious_injuries, alias="CASEGRAPH_MAJOR_SERIOUS_INJURIES", gt=0
    )
    major_leakage_tonnes: float = Field(
        default=Thresholds.major_leakage_tonnes, alias="CASEGRAPH_MAJOR_LEAKAGE_TONNES", gt=0, allow_inf_nan=False
    )

    @classmethod
    def from_environment(cls) -> Self:
        """An empty variable counts as unset."""
        names = (field.alias for field in cls.model_fields.values() if field.alias)
        try:
            return cls.model_validate({name: os.environ[name] for name in names if os.environ.get(name, "").strip()})
        except ValidationError as error:
            problems = (
                ": ".join([*map(str, problem["loc"]), problem["msg"].removeprefix("Value error, ")])
                for problem in error.errors()
            )
            raise UsageError("\n".join(f"Environment variable {problem}" for problem in problems)) from None

    @model_validator(mode="after")
    def _ports_differ(self) -> Self:
        if self.bolt_port and self.bolt_port == self.http_port:
            raise ValueError("CASEGRAPH_HTTP_PORT: must differ from CASEGRAPH_BOLT_PORT")
        return self

    @property
    def demo_home(self) -> Path:
        """The demo's base, which has a server of its own."""
        return self.home / "demo"

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.major_dead_or_missing, self.major_serious_injuries, self.major_leakage_tonnes)
