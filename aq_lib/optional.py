"""Libraries that only some kinds of answer need."""

import importlib
from typing import Any


def library(name: str, kind: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise ImportError(
            f"The kind {kind} needs {package}. Run `pip install {package}` where the Python models run."
        ) from error
