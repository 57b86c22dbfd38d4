"""A function per Python model: it reads tables through the engine, calls the rules, and gives a table."""

from collections.abc import Mapping
from typing import Any

from ..engines import Engine, engine_for
from ..settings import Settings


def context(session: Any, names: Mapping[str, Any]) -> tuple[Engine, Settings]:
    """`names` are a model's globals, to which the macro py_script_comment adds the settings."""
    return engine_for(session), Settings.from_json(names["AQ_SETTINGS"])
