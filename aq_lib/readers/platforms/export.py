"""What the platforms' readers share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]
NOTHING = "(none)"


class Number(str):
    """A JSON number as it was written, so that a long id loses no digit."""


@dataclass
class Export:
    """What a platform's reader has learned so far.

    `questions` gives each question that people answered its `column`, or none where rows name their question,
    and its `kind` where the export tells it. `text` and `other` are kinds that are left out.
    """

    file: Path = field(default_factory=Path)
    questions: dict[str, Record] = field(default_factory=dict)
    task_ids: dict[Any, Any] = field(default_factory=dict)

    def declare(self, name: str, column: str | None, kind: str | None, is_main: bool = True) -> None:
        known = self.questions.setdefault(name, {"column": column, "kind": kind, "is_main": is_main})
        known["kind"] = known["kind"] or kind

    def answers(
        self, found: dict[str, tuple[Any, str | None]], is_model: bool = False, prefix: str = "answer."
    ) -> Record:
        """Each question's value and kind as columns. A model's answers make no question of their own."""
        if not is_model:
            for name, (_, kind) in found.items():
                self.declare(name, prefix + name, kind)
        return {
            prefix + name: NOTHING if is_model and value == [] else value
            for name, (value, _) in found.items()
        }


def objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def at(value: Any, *keys: str) -> Any:
    """None where the path ends early."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
