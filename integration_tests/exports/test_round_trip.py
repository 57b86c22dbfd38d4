"""A simulated project, written as a platform exports it and read back, has the same answers."""

import pytest

import platform_writers as writers
from made_up_files import written
from readings import read

AUTO = {"aq_questions": "auto"}
FORM = ["tone", "topics", "entities"]
# What can happen to an answer, whether a model can answer, the settings, and the questions.
PLATFORMS = {
    writers.label_studio: (
        ("skipped", "unfinished", "rejected", "corrected"),
        True,
        {},
        [*FORM, "stars", "better"],
    ),
    writers.argilla: (("skipped", "unfinished"), True, {}, [*FORM, "stars"]),
    writers.labelbox: (("skipped", "rejected"), False, {}, FORM),
    writers.doccano: ((), False, {}, {"cats": "tone", "entities": "entities"}),
    writers.prodigy: (("skipped", "rejected"), False, {}, {"accept": "topics", "spans": "entities"}),
    writers.langfuse: ((), True, {}, ["tone", "stars"]),
    writers.langsmith: ((), True, {}, ["tone", "stars"]),
    writers.ground_truth: ((), False, {"aq_columns": {"task_id": "aq_folder"}}, FORM),
    writers.mturk: (("rejected",), False, AUTO, FORM),
    writers.toloka: (("skipped", "rejected"), False, {}, {"label": "tone"}),
    writers.crowdflower: (("rejected",), False, AUTO, ["tone", "topics"]),
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("write", PLATFORMS)
def test_every_answer_comes_back_with_its_fate(tmp_path, write, seed):
    fates, can_predict, settings, questions = PLATFORMS[write]
    questions = questions if isinstance(questions, dict) else dict(zip(questions, questions, strict=True))
    project = writers.Project(seed, fates, can_predict and seed == 0)
    reading = read(tmp_path, written(tmp_path / "in", write(project)), **settings)
    assert reading.doubts == ""
    given = [*project.answers, *project.predictions.values()]
    for outcome in ("vote", "model_vote"):
        assert reading.listed(outcome) == {
            (name, str(each.task), each.worker, each.label(question))
            for name, question in questions.items()
            for each in given
            if each.fate == outcome
        }
    assert {fate: reading.figure(fate) for fate in fates} == {
        fate: len(questions) * sum(each.fate == fate for each in given) for fate in fates
    }
