"""Settings: a flag, then a `NEWSIEVE_*` variable, then the TOML file, then the default."""

import os
import re
import tomllib
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from agent.errors import InvalidInput

Networks = tuple[IPv4Network | IPv6Network, ...]

_FORMS = {
    "redis_url": (r"|(redis|rediss|unix)://.*", "start it with redis://, rediss:// or unix://"),
    "key_prefix": (r"[\w.-]+", "use letters, digits, dots, dashes and underscores"),
    "listen": (r"(\[[\da-fA-F:.]+\]|[\w.-]*):\d+", "write it as HOST:PORT, such as 127.0.0.1:8470"),
    "public_url": (r"|https?://[\w.:\[\]-]+(/[\w./~-]*)?", "write it as https://HOST or https://HOST/PATH"),
}


class Settings(BaseModel):
    """Everything that an operator can set. `config/newsieve.toml` explains each field."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("newsieve"))
    redis_url: str = Field("", repr=False)
    key_prefix: str = "newsieve"
    user: str = "me"
    retention_days: float = Field(60, gt=0)

    listen: str = "127.0.0.1:8470"
    public_url: str = ""
    trusted_proxies: Networks = ()
    metrics_user: str = "me"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    allowed_networks: Networks = ()
    min_poll_minutes: float = Field(10, gt=0)
    max_poll_minutes: float = Field(24 * 60, gt=0)
    requests_per_host: int = Field(4, ge=1)

    encoder: str = "Xenova/all-MiniLM-L6-v2"
    members: tuple[str, ...] = ()
    reduction: str = ""
    combiner: str = ""
    retrain_minutes: float = Field(6 * 60, gt=0)
    retrain_after: int = Field(20, ge=1)
    model_cache_mb: int = Field(200, ge=1)

    @property
    def address(self) -> tuple[str, int]:
        """The host and port of `listen`."""
        parts = urlsplit(f"//{self.listen}")
        return parts.hostname or "127.0.0.1", parts.port or 0

    @field_validator(*_FORMS)
    @classmethod
    def _well_formed(cls, value: str, info: ValidationInfo) -> str:
        pattern, advice = _FORMS[str(info.field_name)]
        if not re.fullmatch(pattern, value := value.strip(), re.ASCII):
            raise ValueError(advice)
        if info.field_name == "listen":
            urlsplit(f"//{value}").port  # noqa: B018 - raises if it is out of range
        return value

    @field_validator("allowed_networks", "trusted_proxies", mode="before")
    @classmethod
    def _networks(cls, value: Any) -> tuple[IPv4Network | IPv6Network, ...]:
        return tuple(ip_network(part, strict=False) for part in _listed(value))

    @field_validator("members", mode="before")
    @classmethod
    def _names(cls, value: Any) -> list[str]:
        return [part.lower() for part in _listed(value)]

    @field_validator("log_level", "reduction", "combiner", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> str:
        return str(value).strip().lower()

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, value: Path) -> Path:
        return value.expanduser().absolute()


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Gather the settings. A flag that is None was not given."""
    named = config or os.environ.get("NEWSIEVE_CONFIG")
    path = Path(named) if named else platformdirs.user_config_path("newsieve") / "newsieve.toml"
    values = _read(path) if named or path.exists() else {}
    values |= {name: text for name in Settings.model_fields if (text := os.environ.get(f"NEWSIEVE_{name.upper()}"))}
    values |= {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            raise InvalidInput(f"{path} has an unknown setting, {name!r}.") from None
        cause = problem["msg"].removeprefix("Value error, ")
        raise InvalidInput(f"The setting {name} (NEWSIEVE_{name.upper()}) is not valid: {cause}.") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InvalidInput(f"Cannot read the settings file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not UTF-8, as TOML must be. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InvalidInput(f"{path} is not valid TOML: {error}.") from None
    return {name.lower().replace("-", "_").removeprefix("newsieve_"): value for name, value in table.items()}


def _listed(value: Any) -> list[str]:
    parts = value if isinstance(value, list | tuple) else str(value).replace(";", ",").replace(",", " ").split()
    return [str(part).strip() for part in parts]
