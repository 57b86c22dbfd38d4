"""Every check that takes counts, applied to every question."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..figures import Audit, Question, Worker
from ..kinds import KINDS
from ..records import grouped
from ..settings import Settings
from . import experts, exports, form, ids, labels, optional, rows, silence
from .problem import DOUBT, Problem, Tallies, Tally


class Input:
    def __init__(
        self,
        tallies: Sequence[Tally],
        questions: Sequence[Question],
        workers: Sequence[Worker],
        settings: Settings,
        audits: Sequence[Audit] = (),
    ) -> None:
        self.audits = {each.question_key: each for each in audits}
        self.questions, self.workers, self.settings = questions, workers, settings
        self.everything = Tallies(tallies)
        self.exported = exports.counts_of(self.everything)
        by_name = grouped(tallies, lambda row: (row.project, row.question))
        by_key = grouped(tallies, lambda row: row.question_key)
        self.tallies = {
            each: Tallies(by_name[each.project, each.question] + by_key[each.question_key])
            for each in questions
        }
        self.forms = grouped(questions, lambda each: each.project)
        self.names = {each.question for each in questions}
        self.teams = grouped(workers, lambda worker: worker.question_key)

    def problems(self) -> Iterator[Problem]:
        yield from rows.unreadable_value(self.everything)
        own = [problem.of(question) for question in self.questions for problem in self._problems_of(question)]
        yield from rows.no_usable_row(
            self.everything, [each.message for each in own if each.code.startswith("bad_")]
        )
        yield from rows.periods(self.everything, self.settings)
        yield from exports.incomplete(self.exported)
        yield from exports.history(self.exported)
        yield from exports.unnamed_workers(self.exported, "worker_id" in self.settings.columns)
        yield from experts.unknown_sample(self.everything)
        yield from form.question_names(self.questions, self.settings)
        yield from form.names_in_gates(self.questions, self.settings)
        yield from optional.skill_problems(self.workers, self.everything.all("skill"))
        yield from own

    def _problems_of(self, question: Question) -> Iterator[Problem]:
        own, form_tallies = (
            self.tallies[question],
            [self.tallies[each] for each in self.forms[question.project]],
        )
        kind, asked = KINDS[question.kind], self.settings.asked(question.question)
        for check in (
            *(
                rows.repeated_answers,
                rows.missing_ids,
                partial(
                    rows.work_set_aside,
                    is_reviewed=self.settings.limits_acceptance(question.project, question.question),
                ),
                rows.no_first_round,
                rows.odd_values,
            ),
            *(
                ids.id_spellings,
                ids.rounded_ids,
                ids.republished_tasks,
                ids.id_with_several_texts,
                ids.worker_meets_nobody,
                ids.split_clusters,
                experts.unusable_expert_labels,
                experts.unmarked_balanced_check,
            ),
            labels.labels_of_one_team,
        ):
            yield from check(own)
        yield from labels.label_of_one_worker(own, kind.has_classes)
        is_answered = any(
            each.one("blank").n_among and not rows.is_often_blank(each) for each in form_tallies
        )
        is_audited = any(row.name == "random" for each in form_tallies for row in each.all("expert_sample"))
        yield from rows.empty_answers(own, asked, is_answered)
        if kind.is_set:
            yield from silence.unclear_blanks(
                own, asked, self.exported, kind.is_set_of_labels, len(self.teams[question.question_key])
            )
            yield from silence.empty_expert_labels(own, asked)
        yield from ids.worker_in_two_sets(own, [each.worker_id for each in self.teams[question.question_key]])
        yield from ids.items(question, own)
        yield from ids.systems(question, own, kind.scores_systems and kind.has_classes)
        yield from labels.undeclared_labels(question, own, kind.words.refused, kind.words.refused_advice)
        yield from kind.check_counts(question, own)
        yield from form.too_many_slice_values(question, own)
        yield from experts.unmatched_expert_labels(own, self._unmatched_experts(question))
        yield from experts.audit_not_random(self.audits.get(question.question_key, Audit()))
        yield from experts.relabelled_beside_audit(question, own, is_audited)

    def _unmatched_experts(self, question: Question) -> list[Tally]:
        """A label that names no known project or question may have been meant for any."""
        return [
            row
            for row in self.everything.all("unmatched_expert")
            if (row.project == question.project or row.project not in self.forms)
            and (row.question == question.question or row.question not in self.names)
        ]


def with_consequence(problem: Problem, settings: Settings) -> Problem:
    is_accepted = problem.code in settings.accept_warnings
    return problem._replace(
        is_accepted=is_accepted, blocks_pass=problem.severity == DOUBT and not is_accepted
    )
