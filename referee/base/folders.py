"""Where the referee keeps things on this computer."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the weights inside the package; a checkout keeps them beside it.
SHIPPED = _PACKAGE / "weights" if (_PACKAGE / "weights").is_dir() else _PACKAGE.parent / "models" / "weights"


def data_folder() -> Path:
    return Path(os.environ.get("SPIT_REFEREE_HOME") or platformdirs.user_data_path("spit-referee"))


def cache_folder() -> Path:
    return (
        data_folder() / "cache" if os.environ.get("SPIT_REFEREE_HOME") else platformdirs.user_cache_path("spit-referee")
    )


def config_folder() -> Path:
    return Path(os.environ.get("SPIT_REFEREE_HOME") or platformdirs.user_config_path("spit-referee"))
