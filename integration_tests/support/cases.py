"""Short ways to write down simulated inputs."""

import io
from collections.abc import Iterable, Mapping, Sequence
from textwrap import dedent

import numpy as np
import pandas as pd

from harness import ROOT

MARTS = sorted(path.stem for path in (ROOT / "models" / "marts").glob("*.sql"))
STORED = ["aq_history", "aq_notices"]
# These say when a build ran, and so differ between equal builds.
OF_THE_RUN = ["build_id", "built_at", "read_at"]


def csv(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(dedent(text)), dtype=str, keep_default_na=False)


def votes(tasks: str | Iterable[Sequence[str]], prefix: str = "t") -> pd.DataFrame:
    """`ab,a-` is two tasks, t0 and t1: one letter a vote, by workers w0, w1, ..., and `-` for no label."""
    rows = [
        (f"{prefix}{task}", f"w{worker}", "" if label == "-" else label)
        for task, labels in enumerate(tasks.split(",") if isinstance(tasks, str) else tasks)
        for worker, label in enumerate(labels)
    ]
    return pd.DataFrame(rows, columns=["task_id", "worker_id", "label"])


def controls(right: Sequence[str], given: Sequence[str]) -> pd.DataFrame:
    """Worker w0's answers to control tasks c0, c1, ..."""
    return votes([[label] for label in given], prefix="c").assign(control_label=list(right))


def experts(labels: Sequence[str]) -> pd.DataFrame:
    """Labels of tasks t0, t1, ..."""
    return votes([[label] for label in labels]).drop(columns="worker_id")


def declared(labels: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame({"label": list(labels)})


def stack(*frames: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(frames, ignore_index=True).fillna("")


def projects(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Many cases as one input, since a build is slow and a project is cheap."""
    return stack(*(frame.assign(project=name) for name, frame in frames.items()))


def random_project(
    seed: int, shares: Sequence[float], overlap: tuple[int, int]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Answers and expert labels: three batches, workers of mixed skill, the last with too few controls."""
    rng = np.random.default_rng(seed)
    labels = list("abcdefgh"[: len(shares)])
    skills = rng.uniform(0.45, 0.95, size=8)

    def answer(worker: int, truth: str) -> str:
        return truth if rng.random() < skills[worker] else rng.choice(labels, p=shares)

    rows, truths = [], rng.choice(labels, size=150, p=shares)
    for task, truth in enumerate(truths):
        workers = rng.choice(len(skills), size=rng.integers(*overlap, endpoint=True), replace=False)
        rows += [(f"t{task}", f"w{w}", answer(w, truth), "", f"b{task % 3}") for w in workers]
    for task, truth in enumerate(rng.choice(labels, size=20, p=shares)):
        workers = np.flatnonzero(rng.random(len(skills)) < np.linspace(1, 0.1, len(skills)))
        rows += [(f"c{task}", f"w{w}", answer(w, truth), truth, f"b{rng.integers(3)}") for w in workers]
    answers = pd.DataFrame(rows, columns=["task_id", "worker_id", "label", "control_label", "batch"])
    return answers, experts(truths[:80]).assign(sample=["random"] * 60 + ["targeted"] * 20)


RANDOM_PROJECTS = {
    "binary": random_project(1, [0.6, 0.4], (3, 3)),
    "two_raters": random_project(2, [0.4, 0.3, 0.3], (2, 2)),
    "unequal_overlap": random_project(3, [0.4, 0.3, 0.2, 0.1], (1, 7)),
    "rare_class": random_project(4, [0.8, 0.18, 0.02], (2, 5)),
    "many_classes": random_project(5, [0.3, 0.25, 0.2, 0.1, 0.08, 0.04, 0.02, 0.01], (4, 4)),
    "unused_class": random_project(6, [0.5, 0.3, 0.2], (1, 4)),
}
RANDOM_CLASSES = {"unused_class": list("abcz")}

# One more project has a model judge that skips some tasks, and an uneven scale that is not alphabetical.
SCALE = {"c": 1, "a": 2, "z": 2.5, "d": 10, "b": 11}
SCALE_ANSWERS, SCALE_EXPERTS = random_project(8, [0.4, 0.3, 0.2, 0.1], (1, 5))
MODEL_VOTES = (
    SCALE_ANSWERS.drop_duplicates("task_id").iloc[10:150].assign(worker_id="llm", worker_kind="model")
)
MODEL_VOTES.loc[MODEL_VOTES.index[::4], "label"] = "a"

RANDOM_INPUTS = {
    "aq_annotations": projects(
        {name: answers for name, (answers, _) in RANDOM_PROJECTS.items()}
        | {"scale": stack(SCALE_ANSWERS, MODEL_VOTES)}
    ),
    "aq_expert_labels": projects(
        {name: labels for name, (_, labels) in RANDOM_PROJECTS.items()} | {"scale": SCALE_EXPERTS}
    ),
    "aq_labels": projects(
        {name: declared(labels) for name, labels in RANDOM_CLASSES.items()}
        | {"scale": declared(SCALE).assign(position=list(map(str, SCALE.values())))}
    ),
}
