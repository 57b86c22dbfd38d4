"""What an export's rows turn out to mean once all its files are read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .. import limits
from ..vocabulary.text import NOT_ASKED
from .platforms.export import FORM, SCORE, SETS, Export, Rewrite

# Each file's ids, with their content.
Contents = Mapping[Path, Mapping[str, str]]


def _asked(export: Export) -> dict[str, set[str]]:
    """The questions of each form."""
    return {
        form: {name for context in contexts for name in export.asked_in[context]}
        for contexts, form in export.forms.items()
    }


def not_asked(export: Export) -> Iterator[Rewrite]:
    """A question that nobody ever answers in a row's contexts was not put there."""
    asked = _asked(export)
    for name, question in export.questions.items():
        forms = {(form,): NOT_ASKED for form, names in asked.items() if name not in names}
        yield Rewrite(question["column"], (FORM,), forms, is_for_blanks=True)


def n_unclear_silences(export: Export) -> int:
    """A row with no answer at all was skipped if its form has a question that needs one."""
    may_be_empty = export.several | {name for name, each in export.questions.items() if each["kind"] in SETS}
    unscored = {name for name, each in export.questions.items() if each["kind"] in ("text", "other")}
    asked = _asked(export)
    return sum(
        n
        for (form, _), n in export.silent.items()
        if asked[form] & may_be_empty and asked[form] <= may_be_empty | unscored
    )


def named_scores(export: Export) -> Iterator[Rewrite]:
    """A score alone means the name that always comes with it, if that holds for all scores of a question."""
    unclear = {question for (question, _), names in export.score_names.items() if len(names - {None}) != 1}
    names = {
        key: min(filter(None, names))
        for key, names in export.score_names.items()
        if key[0] not in unclear and None in names
    }
    yield Rewrite("label", ("question", SCORE), names)


def joined_ids(exports: Sequence[Export]) -> dict[tuple[str, str], str]:
    """The ids that change, by file and id. Only files that have a question in common are set side by side."""
    groups: list[tuple[set[str], dict[Path, Mapping[str, str]]]] = []
    for export in exports:
        for file, contents in export.contents.items():
            asked = export.asked_by_file[file]
            if not (group := next((each for each in groups if each[0] & asked), None)):
                groups.append(group := (set(), {}))
            group[0].update(asked)
            group[1][file] = contents
    return {
        key: new for _, files in groups if has_own_ids(files) for key, new in _ids_by_content(files).items()
    }


def has_own_ids(files: Contents) -> bool:
    """Whether content tells tasks apart in each file, and the files disagree on which id has which."""
    if len(files) < 2:
        return False
    ids: defaultdict[str, set[str]] = defaultdict(set)
    contents: defaultdict[str, set[str]] = defaultdict(set)
    for own in files.values():
        first = {content: task for task, content in reversed(list(own.items()))}
        if len(own) - len(first) > max(1, limits.MAX_TWIN_SHARE * len(own)):
            return False
        for content, task in first.items():
            ids[content].add(task)
            contents[task].add(content)
    n_at_odds = max(sum(len(each) > 1 for each in side.values()) for side in (ids, contents))
    smallest = min(map(len, files.values()))
    return n_at_odds >= limits.MIN_TWIN_TASKS and n_at_odds > limits.MAX_TWIN_SHARE * smallest


def _ids_by_content(files: Contents) -> dict[tuple[str, str], str]:
    """Each content keeps its first id. If that is another's already, its file's place goes before it."""
    ids: dict[str, str] = {}
    taken, changed = set(), {}
    for number, (file, own) in enumerate(files.items(), 1):
        for task, content in own.items():
            if content not in ids:
                ids[content] = f"{number}:{task}" if task in taken else task
                taken.add(ids[content])
            if ids[content] != task:
                changed[str(file), task] = ids[content]
    return changed
