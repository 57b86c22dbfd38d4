"""Simulated projects that are drawn and checked as real teams do it, for any kind of answer.

>>> quota(Work("choice", seed=0)).experts["task_id"].size
180
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from any_kind import DRAWS


@dataclass(frozen=True)
class Project:
    answers: pd.DataFrame
    experts: pd.DataFrame
    truth: pd.DataFrame


@cache
def _answers_of(kind):
    rng = np.random.default_rng(0)
    return np.array(["no", "yes"] if kind == "choice" else sorted({DRAWS[kind](rng) for _ in range(300)}))


class Work:
    """Makes one project. A task's truth and a vote are numbers of answers, and a wrong vote is any other."""

    def __init__(self, kind, seed, classes=None):
        self.rng, self.kind = np.random.default_rng(seed), kind
        self.labels = np.array([f"c{n}" for n in range(classes)]) if classes else _answers_of(kind)

    def tasks(self, n, shares=None, **columns):
        truth = self.rng.choice(len(self.labels), n, p=shares)
        return pd.DataFrame({"task": np.arange(n), "truth": truth, **columns})

    def answer(self, truth, accuracy):
        wrong = (truth + self.rng.integers(1, len(self.labels), len(truth))) % len(self.labels)
        return np.where(self.rng.random(len(truth)) < accuracy, truth, wrong)

    def handed_out(self, tasks, n_votes, volumes=(1,) * 12):
        """A row per vote, with its `worker` and its `turn` on the task."""
        workers = (self.rng.exponential(size=(len(tasks), len(volumes))) / volumes).argsort(1)[:, :n_votes]
        rows = tasks.loc[tasks.index.repeat(n_votes)].reset_index(drop=True)
        return rows.assign(worker=workers.ravel(), turn=np.tile(np.arange(n_votes), len(tasks)))

    def voted(self, votes, accuracy):
        return votes.assign(given=self.answer(votes["truth"].to_numpy(), np.asarray(accuracy)))

    def some(self, rows, n):
        return rows.drop_duplicates("task").sample(n, random_state=self.rng)

    def project(self, votes, checks=None, keep=()):
        """A check is right unless it has a `given`."""

        def written(rows, column, names=()):
            own = {name: rows[name].astype(str).to_numpy() for name in names if name in rows}
            ids = "t" + rows["task"].astype(str).to_numpy(object)
            return pd.DataFrame({"task_id": ids, "label": self.labels[rows[column].to_numpy()], **own})

        answers = written(votes, "given", keep).assign(worker_id=[f"w{n}" for n in votes["worker"]])
        if self.kind == "pairwise":
            answers = answers.assign(left=[f"m{n % 5}" for n in votes["task"]], right="base")
        checks = votes.head(0) if checks is None else checks
        experts = written(checks, "said" if "said" in checks else "truth", ["expert_id"])
        return Project(answers, experts, written(votes.drop_duplicates("task"), "truth"))


def sound(work, accuracy=0.9, n_audited=150):
    votes = work.voted(work.handed_out(work.tasks(1000), 3), accuracy)
    return work.project(votes, work.some(votes, n_audited))


def quota(work, n_votes=1, busy_volume=7.5, accuracies=(0.65, 0.93), n_busy=2):
    """Fifteen reviews a worker, where two poor ones of twelve do 60% of the work."""
    volumes = [busy_volume] * n_busy + [1] * (12 - n_busy)
    votes = work.handed_out(work.tasks(2000), n_votes, volumes)
    votes = work.voted(votes, np.where(votes["worker"] < n_busy, *accuracies))
    return work.project(
        votes, votes.sample(frac=1, random_state=work.rng).groupby("worker").head(15).drop_duplicates("task")
    )


def first_batch(work, accuracies=(0.92, 0.65, 0.65, 0.65), checks=(150, 0, 0, 0)):
    """Each batch has its own accuracy, and its own number of checks."""
    tasks = work.tasks(400 * len(checks), batch=np.arange(len(checks)).repeat(400) + 1)
    votes = work.handed_out(tasks, 1)
    votes = work.voted(votes, np.take(accuracies, votes["batch"] - 1))
    checked = [work.some(votes[votes["batch"] == number], n) for number, n in enumerate(checks, 1)]
    return work.project(votes, pd.concat(checked), ["batch"])


def unaudited_vendor(work):
    """A second vendor does 40% of the work, badly, and only the first is checked."""
    votes = work.handed_out(work.tasks(1500), 1, [1] * 20)
    votes = work.voted(votes, np.where(votes["worker"] < 12, 0.92, 0.5))
    votes["vendor"] = np.where(votes["worker"] < 12, "old", "new")
    return work.project(votes, work.some(votes[votes["vendor"] == "old"], 150), ["vendor"])


def casual_workers(work):
    """Workers with one task each do 40% of the work, badly, and only the regular ones are checked."""
    votes = work.handed_out(work.tasks(1500), 1)
    is_casual = votes["task"] < 600
    votes = work.voted(
        votes.assign(worker=votes["worker"].mask(is_casual, votes["task"] + 100)),
        np.where(is_casual, 0.5, 0.95),
    )
    return work.project(votes, work.some(votes[~is_casual], 150))


def escalated(
    work, accuracy=0.75, n_first=2, n_most=3, is_timed=False, budget=1.0, n_audited=0, n_tasks=1000
):
    """More votes are bought for a share of the tasks on which the first ones disagree."""
    tasks = work.tasks(n_tasks, is_paid=work.rng.random(n_tasks) < budget)
    votes = work.voted(work.handed_out(tasks, n_most), accuracy)
    is_split = votes[votes["turn"] < n_first].groupby("task")["given"].nunique() > 1
    votes = votes[(votes["turn"] < n_first) | (votes["task"].map(is_split) & votes["is_paid"])]
    votes = votes.assign(submitted_at=pd.Timestamp("2026-01-06") + pd.to_timedelta(votes["turn"], "h"))
    return work.project(votes, work.some(votes, n_audited), ["submitted_at"] * is_timed)


def hard_tasks_first(work):
    """Tasks that are known to be hard get five votes from the start, and the others three."""
    votes = work.handed_out(work.tasks(1000, is_hard=np.arange(1000) % 3 == 0), 5)
    votes = work.voted(votes, np.where(votes["is_hard"], 0.6, 0.85))
    return work.project(votes[votes["is_hard"] | (votes["turn"] < 3)])


def rare_class(work, share=0.02, recall=0.3, n_audited=100):
    """The last class is rare. Everyone finds the same `recall` of it, and takes the rest for the first."""
    k = len(work.labels)
    tasks = work.tasks(
        2000, [(1 - share) / (k - 1)] * (k - 1) + [share], is_seen=work.rng.random(2000) < recall
    )
    votes = work.handed_out(tasks, 3)
    seen = np.where((votes["truth"] == k - 1) & ~votes["is_seen"], 0, votes["truth"])
    given = work.answer(seen, 0.95)
    votes["given"] = np.where((given == k - 1) & (recall == 0), seen, given)
    return work.project(votes, work.some(votes, n_audited))


def documents(work, accuracy=0.77, n_audited=15, sizes=(20,)):
    """Documents differ in how hard they are, and the audit takes whole ones."""
    document = np.arange(100).repeat(work.rng.choice(sizes, 100))
    own = work.rng.beta(4 * accuracy, 4 * (1 - accuracy), 100)
    votes = work.handed_out(work.tasks(len(document), document=document), 1)
    votes = work.voted(votes, own[votes["document"]])
    audited = work.rng.choice(100, n_audited, replace=False)
    return work.project(votes, votes[votes["document"].isin(audited)], ["document"])


def erring_experts(work, accuracy=0.95, second="half", hard_share=0.0, leads=(0, 0)):
    """Experts are wrong 10% of the time: on any task, or only on the hard ones, where the workers are too."""
    tasks = work.tasks(2000, is_hard=work.rng.random(2000) < hard_share)
    votes = work.handed_out(tasks, 1)
    easy = (accuracy - 0.55 * hard_share) / (1 - hard_share)
    votes = work.voted(votes, np.where(votes["is_hard"], 0.55, easy))
    first = work.some(votes, 300)
    right = 1 - first["is_hard"] * 0.1 / hard_share if hard_share else 0.9
    one, other = (
        first.assign(said=work.answer(first["truth"].to_numpy(), np.asarray(right) + lead), expert_id=name)
        for name, lead in zip("ab", leads, strict=True)
    )
    is_checked_twice = np.arange(300) < 150 if second == "half" else one["said"] != one["given"]
    return work.project(votes, pd.concat([one, other[is_checked_twice]]))


def vendors(work, accuracies=(0.95, 0.92), positives=None, hard_shares=(0.5, 0.5)):
    """Vendors a and b may differ in their share of the last class, and of a language that costs 15 points."""
    vendor = np.arange(2000) % 2
    tasks = work.tasks(
        2000, vendor=np.take(["a", "b"], vendor), is_hard=work.rng.random(2000) < np.take(hard_shares, vendor)
    )
    if positives:
        tasks["truth"] = (work.rng.random(2000) < np.take(positives, vendor)) * (len(work.labels) - 1)
    votes = work.handed_out(tasks.assign(language=np.where(tasks["is_hard"], "hard", "easy")), 3)
    is_b = (votes["vendor"] == "b").astype(int)
    votes = work.voted(votes, np.take(accuracies, is_b) - 0.15 * votes["is_hard"] * (not positives))
    return work.project(votes.assign(worker=votes["worker"] + 12 * is_b), keep=["vendor", "language"])
