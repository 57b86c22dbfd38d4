"""A dbt-duckdb plugin for a profile: it waits for a locked database file, and then says so in a few lines.

dbt-duckdb's own retries start again for each connection, and end in a long traceback.
"""

import time
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

WAIT_SECONDS = 30


class Plugin(BasePlugin):  # type: ignore[misc, unused-ignore]
    deadline: float | None = None

    def initialize(self, config: dict[str, Any]) -> None:
        # On the class, since dbt makes a new plugin after each failure.
        Plugin.deadline = Plugin.deadline or time.monotonic() + WAIT_SECONDS
        while True:
            try:
                duckdb.connect(config["path"]).close()
            except duckdb.Error as error:
                if "lock" not in str(error).lower().split():
                    return  # dbt meets the same error, and reports it.
                if time.monotonic() > Plugin.deadline:
                    raise DbtRuntimeError(
                        f"{config['path']} is still locked after {WAIT_SECONDS} seconds. Close the program"
                        f" that holds it, or point that program at the files of aq_export.\n{error}"
                    ) from None
                time.sleep(1)
            else:
                return
