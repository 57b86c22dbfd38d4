"""The input files as one table of text. The work is in readers/, which only ever runs beside DuckDB."""

import importlib.util
import json
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def load_readers(package_root: str) -> ModuleType:
    """Import readers/ under a prefixed name, so that a project needs no set-up and meets no clash."""
    spec = importlib.util.spec_from_file_location("aq_readers", Path(package_root, "aq_lib", "readers", "__init__.py"))
    assert spec and spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    return importlib.import_module("aq_readers.inputs")


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("stg_aq__settings")
    package_root, request = settings.project("package_root, files_request").fetchall()[0]
    return load_readers(package_root).read_inputs(session, **json.loads(request))
