"""Word from a long step. dbt has no log for Python models, so it goes to standard error."""

import sys
import time

QUIET_SECONDS = 5


class Progress:
    """Says where a step is, at most every few seconds. A quick step says nothing."""

    def __init__(self, title: str) -> None:
        self.title, self.last = title, time.monotonic()

    def tell(self, text: str) -> None:
        if time.monotonic() - self.last >= QUIET_SECONDS:
            self.last = time.monotonic()
            print(f"  {self.title}: {text}", file=sys.stderr, flush=True)
