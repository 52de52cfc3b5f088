"""Where the referee keeps things on this computer."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("SPIT_REFEREE_HOME") or platformdirs.user_data_path("spit-referee"))


def cache_folder() -> Path:
    return (
        data_folder() / "cache" if os.environ.get("SPIT_REFEREE_HOME") else platformdirs.user_cache_path("spit-referee")
    )


def config_folder() -> Path:
    return Path(os.environ.get("SPIT_REFEREE_HOME") or platformdirs.user_config_path("spit-referee"))
