"""The step that reads files, which only ever runs beside DuckDB."""

import json
from typing import Any

from ..engines import Table, engine_for
from ..readers.inputs import read_inputs


def read_files(session: Any, settings: Table) -> Table:
    return read_inputs(session, **json.loads(engine_for(session).read(settings)["files_request"].iloc[0]))
