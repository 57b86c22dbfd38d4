"""The kind `multi_select`: an answer is a set of options, which may be empty."""

import json
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from math import isnan

from ... import limits
from ...blocks import Blocks
from ...checks.labels import class_problems, n_labels
from ...checks.problem import ERROR, Problem, Tallies
from ...figures import Evidence, Figures, Finding, Label, Peers, Question
from ...records import grouped, records
from ...settings import Asked
from ...stats.intervals import ratio
from ...vocabulary.literals import literal
from ...vocabulary.marks import NO_LABEL, UNDECLARED, Mark, Match, Use
from ...vocabulary.text import NOTHING
from ...words import figure, rounded
from ..graded.answers import Answers, parts_of
from ..graded.chain import Troubles, changes_between_rounds, measured, troubles
from ..graded.experts import expert_agreement
from ..graded.vectors import with_contrasts
from ..kind import Kind, Result, Words, Work
from .model import TickModel
from .ticks import OptionSets, as_member, fit_options

# CrowdFlower writes [A] [B], and other tools put a separator between them.
BRACKETS = re.compile(r"^\[|\]\s*[^\w\s\[\]]?\s*\[|\]\Z")
LETTER_CODE = re.compile(r"\\u[0-9a-fA-F]{4}")
TROUBLES = Troubles(
    "Workers often tick different options on the same task.",
    "Say for each option when it applies and when it does not.",
    "Workers often miss or add options on the controls.",
    "Experts often tick other options than the best ones.",
)


class MultiSelect(Kind):
    name = "multi_select"
    keys = ("separator",)
    blanks = ("answer", "missing", "no_row")
    is_set = is_set_of_labels = scores_systems = True
    words = Words("an option that aq_labels does not declare")

    def parse(self, text: str, asked: Asked) -> list[Mark]:
        """Options may be on lines, joined by a separator, or in a list."""
        if isinstance(items := literal(text), list):
            lines = "\n".join(
                item if isinstance(item, str) else json.dumps(item) for item in items if item is not None
            )
        elif text.startswith("[") and text.endswith("]"):
            lines = BRACKETS.sub("\n", text)
        else:
            lines = text.replace(asked.separator, "\n")
        return [Mark(line) for line in lines.split("\n")]

    def gather(self, text: str, marks: Sequence[tuple[Mark, Match | None]], asked: Asked) -> Match:
        matches = [match for _, match in marks if match]
        ticked = {match.label_key: match for match in matches if match.label_key}.values()
        fates = {match.set_aside_as for match in matches}
        is_empty_list = bool(text) and not any(match.match_text for match in matches)
        is_answer = None in fates or (is_empty_list and asked.blank == "answer")
        return Match(
            "|".join(sorted(match.label for match in ticked)) or NOTHING,
            "|".join(map(as_member, sorted(match.match_text for match in ticked))) or NOTHING,
            set_aside_as=UNDECLARED if UNDECLARED in fates else None if is_answer else NO_LABEL,
        )

    def check(self, question: Question, uses: Sequence[Use], asked: Asked) -> Iterator[Problem]:
        yield from class_problems(question, uses, is_set=True)
        if coded := [use.spelling for use in uses if LETTER_CODE.search(use.spelling)]:
            yield Problem(
                "escaped_option",
                ERROR,
                f'{question.subject} has the option "{min(coded)}", whose letters are written as codes. '
                "Save its JSON with the letters themselves.",
            )
        if n_labels(uses) > limits.MAX_OPTIONS:
            yield Problem(
                "too_many_options",
                ERROR,
                f"{question.subject} has {n_labels(uses)} options, and the limit is {limits.MAX_OPTIONS}. "
                "Check its column and its separator in aq_questions.",
            )

    def check_counts(self, question: Question, tallies: Tallies) -> Iterator[Problem]:
        if (n_sets := tallies.one("sets").n) > limits.MAX_OPTION_SETS:
            yield Problem(
                "too_many_sets",
                ERROR,
                f"{question.subject} has {n_sets} different sets of options, and the limit is "
                f"{limits.MAX_OPTION_SETS}. Split its options between several questions.",
            )

    def labels_in(self, text: str, keys: Mapping[str, int]) -> set[int]:
        return {
            key for each in text.split("|") if (key := keys.get(each) or keys.get(each.replace("%7C", "|")))
        }

    def aggregate(self, work: Work) -> Iterator[Result]:
        blocks, tempering = work.answers(parts_of), work.settings.tempering
        texts = _set_texts(blocks) | _set_texts(work.expert_pairs(parts_of))
        options = grouped(records(work.labels, Label), lambda label: label.question_key)
        sets = {
            question: OptionSets.of(options[question], {key[1]: texts[key] for key in keys})
            for question, keys in grouped(texts, lambda key: key[0]).items()
        }
        cells = fit_options(blocks, sets, work.workers, tempering)
        if len(cells):
            models = {
                int(own["question_key"].iloc[0]): TickModel(sets[own["question_key"].iloc[0]], own, tempering)
                for _, own in cells.groupby("question_key")
            }
            blocks = blocks.map(lambda parts: [part for part in parts if part.question in models])
            yield from measured(blocks, with_contrasts(blocks, models), work)
            yield "metrics", expert_agreement(work, parts_of, models, "micro_f1")

    def explain(self, worker: Evidence, peers: Peers, action: str) -> str:
        times = ratio(worker.loss, peers.loss_in_place_of(worker))
        text = (
            "Option by option, they differ from the other evidence "
            f"{'about 1' if isnan(times) else figure(times, 1)} times as much as the median worker would."
        )
        if action in ("remove", "retrain") and abs(worker.surplus) >= limits.NOTABLE_SURPLUS:
            side = "many" if worker.surplus > 0 else "few"
            return f"{text} They tick too {side} options, by {figure(abs(worker.surplus))} a task."
        return text

    def findings(self, figures: Figures) -> Iterator[Finding]:
        yield from troubles(figures, TROUBLES, changes_between_rounds(figures, "micro_f1"))
        weak = sorted(
            (rounded(alpha.value), label)
            for label, alpha in figures.per_label("votes", "krippendorff_alpha").items()
            if alpha.value < limits.WEAK_OPTION_ALPHA and alpha.ci_high < limits.WEAK_OPTION_CEILING
        )
        if weak:
            names = '", "'.join(label for _, label in weak[: limits.MAX_LISTED_ERRORS])
            advice = "Cover those options in the guidelines and the controls."
            yield Finding("weak_options", f'Workers agree little on "{names}".', advice)


def _set_texts(blocks: Blocks[list[Answers]]) -> dict[tuple[int, int], str]:
    """By question and set."""
    return blocks.total(
        lambda parts: {
            (part.question, key): text for part in parts for key, text in part.set_texts().items()
        },
        {},
        operator.or_,
    )
