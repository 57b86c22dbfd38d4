"""Answers that look like another kind than the one that they are scored as."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from .. import limits
from ..figures import Question
from ..vocabulary.marks import Use
from .problem import DOUBT, Problem

TAG = re.compile(r"o|[biesul](?:[-_][^ ,]+)?")


def token_tags(question: Question, uses: Sequence[Use]) -> Iterator[Problem]:
    """Most tokens are outside any span, so agreement on tags is far higher than on spans."""
    tags = {tag for use in uses if use.match.label_key for tag in re.split("[ ,]+", use.match.match_text)}
    starts, is_typed = {tag[:1] for tag in tags}, any(len(tag) > 1 for tag in tags)
    # A lone B and O may be blood groups.
    if all(map(TAG.fullmatch, tags)) and len(starts & {"b", "i", "o"}) >= (2 if is_typed else 3):
        yield Problem(
            "looks_like_spans",
            DOUBT,
            "The labels are BIO tags, on which workers agree more than on the spans that they stand for. "
            "Make a row for each span, with its text's id as task_id, its first token as start, the one "
            f"after its last as end, and its type as label. Then set aq_questions: {{{question.question}: "
            "{kind: spans}}.",
            sum(use.n for use in uses),
        )


def fixed_ticks(answers: Mapping[frozenset[str], int]) -> Iterator[Problem]:
    """Each answer has one option from each of several groups, or all options in some order."""
    sizes, n = {len(options) for options in answers}, sum(answers.values())
    if len(sizes) != 1 or min(sizes) < 2 or n < limits.MIN_FIXED_TICK_ANSWERS:
        return
    beside: defaultdict[str, set[str]] = defaultdict(set)
    uses: Counter[str] = Counter()
    for options, times in answers.items():
        for option in options:
            beside[option] |= options
            uses[option] += times
    groups: list[set[str]] = []
    for option in sorted(uses, key=lambda option: (-uses[option], option)):
        if (group := next((each for each in groups if not each & beside[option]), None)) is None:
            groups.append(group := set())
        group.add(option)
    if len(groups) == min(sizes):
        yield Problem(
            "fixed_ticks",
            DOUBT,
            f"Every answer has {len(groups)} options, one from each of as many groups. They may be the "
            "answers to several questions or items, or a ranking, whose order a set loses. Give each "
            "question its own column in aq_questions, or each item its own with aq_columns: {items: [first, "
            "second]}. Give a ranking the kind ranking.",
            n,
        )
