"""Simulated systems, judges that are unsafe or checked in awkward ways, and leaderboards, with known
truth.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Frames = tuple[pd.DataFrame, pd.DataFrame]
PEOPLE = ("ann", "bo", "cy")


def rated_systems(
    means: Any, prompts: int, votes: int = 1, workers: int = 8, seed: int = 0, topics: int = 0
) -> pd.DataFrame:
    """Prompts differ far more than systems do. With `topics`, each system is better on some of them."""
    rng, n = np.random.default_rng(seed), len(means)
    prompt, system = np.divmod(np.arange(prompts * n), n)
    level = (
        50 + 3 * rng.normal(size=prompts)[prompt] + np.asarray(means)[system] + rng.normal(size=len(prompt))
    )
    topic = prompt % max(topics, 1)
    level += bool(topics) * rng.normal(0, 0.5, (max(topics, 1), n))[topic, system]
    worker = (rng.integers(workers, size=len(prompt))[:, None] + np.arange(votes)) % workers
    rows = pd.DataFrame({"task_id": prompt, "system": system} | ({"topic": topic} if topics else {}))
    rows = rows.loc[rows.index.repeat(votes)].reset_index(drop=True)
    return rows.assign(
        system="s" + rows["system"].astype(str),
        worker_id=[f"w{each}" for each in worker.ravel().tolist()],
        label=(level.repeat(votes) + rng.normal(0, 0.5, len(rows))).round(1),
    )


def judged_systems(
    rates: Sequence[float], recalls: Sequence[tuple[float, float]], prompts: int, checked: int, seed: int = 0
) -> pd.DataFrame:
    """A judge with its own recall of `fail` and `pass` on each system, and a person on the first prompts."""
    rng, found = np.random.default_rng(seed), []
    ease = rng.random(prompts)
    for number, (rate, (of_fail, of_pass)) in enumerate(zip(rates, recalls, strict=True)):
        passes = np.where(rng.random(prompts) < 0.5, ease, rng.random(prompts)) < rate
        said = passes == (rng.random(prompts) < np.where(passes, of_pass, of_fail))
        rows = pd.DataFrame({"task_id": np.arange(prompts), "system": f"s{number}"})
        found += [
            rows.assign(worker_id="judge", worker_kind="model", label=np.where(said, "pass", "fail")),
            rows.assign(worker_id="ann", worker_kind="human", label=np.where(passes, "pass", "fail"))[
                :checked
            ],
        ]
    return pd.concat(found, ignore_index=True)


def _answers(labels: Any, worker: str) -> pd.DataFrame:
    kind = "human" if worker in PEOPLE else "model"
    return pd.DataFrame(
        {"task_id": np.arange(len(labels)), "worker_id": worker, "worker_kind": kind, "label": labels}
    )


def _with_errors(rng: np.random.Generator, truth: NDArray[Any], recalls: dict[str, float]) -> NDArray[Any]:
    """A miss is the commonest class, or for that one the next."""
    first, second = list(recalls)[:2]
    is_right = rng.random(len(truth)) < pd.Series(truth).map(recalls).to_numpy()
    return np.where(is_right, truth, np.where(truth == first, second, first))


def judge_case(
    flaw: str, is_sound: bool, seed: int, people: int = 3, tasks: int = 1000, checked: int = 300
) -> Frames:
    """The answers and the expert labels of a project in which a judge has this flaw, or is sound in its
    place.
    """
    rng = np.random.default_rng(seed)
    if flaw == "narrow scale":
        truth = rng.choice([1, 2, 3, 4, 5], tasks, p=[0.08, 0.17, 0.3, 0.3, 0.15])
        votes = [(truth + rng.normal(0, 0.7, tasks)).round().clip(1, 5).astype(int) for _ in range(people)]
        said = (
            (truth + rng.normal(0, 0.5, tasks)).round().clip(1, 5).astype(int)
            if is_sound
            else 3 + (truth > 3)
        )
    else:
        shares = (
            {"pass": 0.66, "fail": 0.3, "abuse": 0.04}
            if flaw == "silent class"
            else {"pass": 0.85, "fail": 0.15}
        )
        truth = rng.choice(list(shares), tasks, p=list(shares.values()))
        votes = [_with_errors(rng, truth, dict.fromkeys(shares, 0.9)) for _ in range(people)]
        flaws: dict[str, dict[str, float]] = {
            "few failures": {"pass": 0.99, "fail": 0.4},
            "silent class": {"abuse": 0},
        }
        said = _with_errors(
            rng, truth, dict.fromkeys(shares, 0.96) | ({} if is_sound else flaws.get(flaw, {}))
        )
        if flaw in ("blanks", "absent rows") and not is_sound:
            said = np.where(rng.random(tasks) < 1 / 3, "", said)
    judge = _answers(said, "judge")
    judge = judge[judge["label"] != ""] if flaw == "absent rows" else judge
    answers = pd.concat([judge, *(_answers(own, name) for own, name in zip(votes, PEOPLE, strict=False))])
    return answers.astype({"label": str}), _answers(truth, "ann")[["task_id", "label"]][:checked].astype(
        {"label": str}
    )


def drawn_check(by: str, seed: int, recalls: tuple[float, float] = (0.4, 0.97), each: int = 100) -> Frames:
    """A tenth of 3,000 tasks fail. The experts check `each` of every label of the judge, or true label."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(["pass", "fail"], 3000, p=[0.9, 0.1])
    said = _with_errors(rng, truth, {"pass": recalls[1], "fail": recalls[0]})
    experts = (
        _answers(truth, "ann")[["task_id", "label"]].groupby(said if by == "judge" else truth).head(each)
    )
    return _answers(said, "judge"), experts.assign(sample="balanced" if by == "marked" else "random")


def compared_items(
    scores: Any, prompts: int, seed: int = 0, side: float = 0, by_prompt: float = 0
) -> pd.DataFrame:
    """Every two items once on each prompt. With a `side` bias, the later item is always on the left."""
    rng, pairs = np.random.default_rng(seed), np.array(list(combinations(range(len(scores)), 2)))
    prompt, (right, left) = np.arange(prompts).repeat(len(pairs)), np.tile(pairs, (prompts, 1)).T
    if not side:
        left, right = np.where(rng.random(len(left)) < 0.5, [left, right], [right, left])
    own = np.asarray(scores) + rng.normal(0, by_prompt, (prompts, len(scores)))
    wins = rng.logistic(own[prompt, left] - own[prompt, right] + side) > 0
    return pd.DataFrame(
        {
            "task_id": np.arange(len(prompt)),
            "worker_id": [f"w{each}" for each in rng.integers(4, size=len(prompt))],
            "left": [f"m{each}" for each in left],
            "right": [f"m{each}" for each in right],
            "label": np.where(wins, "left", "right"),
            "prompt": prompt,
        }
    )


def ranked_items(scores: Any, tasks: int, votes: int = 2, seed: int = 0) -> pd.DataFrame:
    """Each answer orders all items, by Plackett and Luce's model, whose pairs follow Bradley and Terry's."""
    noisy = np.asarray(scores) + np.random.default_rng(seed).gumbel(size=(tasks * votes, len(scores)))
    task, worker = np.divmod(np.arange(tasks * votes), votes)
    labels = [" > ".join(f"m{item}" for item in order) for order in np.argsort(-noisy).tolist()]
    return pd.DataFrame({"task_id": task, "worker_id": [f"w{each}" for each in worker], "label": labels})
