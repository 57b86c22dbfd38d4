"""Simulated forms whose truth is known: a rating, a multi-select question and a choice on each task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

OPTIONS = {"facts": 0.35, "length": 0.25, "tone": 0.15, "unsafe": 0.05}
QUESTIONS = {"stars": {"kind": "rating"}, "issues": {"kind": "multi_select"}, "send": {"kind": "choice"}}
LANGUAGES = ["de", "en", "fr"]


@dataclass(frozen=True)
class Rater:
    """`noise` and `leniency` are in stars. `slips` sets the chance of a wrong choice or tick."""

    worker_id: str
    noise: float = 0.5
    leniency: float = 0.0
    slips: float = 0.08
    guesses: bool = False
    vendor: str = "north"


@dataclass(frozen=True)
class Form:
    """Wide tables. `truth` has a row per task, and `answers` has a control column for each question."""

    answers: pd.DataFrame
    truth: pd.DataFrame


def team(size: int, first: int = 1, **habits: Any) -> list[Rater]:
    vendors = ["north", "south"]
    return [Rater(f"r{n:02}", **({"vendor": vendors[n % 2]} | habits)) for n in range(first, first + size)]


def joined(ticks: NDArray[np.bool_], options: Sequence[str]) -> NDArray[Any]:
    distinct, places = np.unique(ticks @ 2 ** np.arange(len(options)), return_inverse=True)
    texts = ["|".join(name for bit, name in enumerate(options) if code >> bit & 1) for code in distinct]
    return np.array(texts, object)[places]


def simulate_form(
    raters: Sequence[Rater],
    tasks: int,
    votes: int = 3,
    controls: int = 0,
    seed: int = 0,
    prefix: str = "t",
    hard_language: str | None = None,
    options: dict[str, float] = OPTIONS,
) -> Form:
    """The last `controls` tasks are controls. Errors are twice as large, or as common, in `hard_language`."""
    rng, size = np.random.default_rng(seed), tasks + controls
    stars = rng.choice([1, 2, 3, 4, 5], size, p=[0.1, 0.2, 0.3, 0.25, 0.15])
    ticks, send = rng.random((size, len(options))) < list(options.values()), rng.random(size) < 0.6
    language = rng.choice(LANGUAGES, size)
    task = np.arange(size).repeat(votes)
    # Distinct steps from a random rater give distinct raters.
    steps = rng.integers(1, (len(raters) - 1) // max(votes - 1, 1) + 1, (size, votes))
    steps[:, 0] = rng.integers(len(raters), size=size)
    habits = pd.DataFrame(raters).iloc[steps.cumsum(1).ravel() % len(raters)].reset_index(drop=True)

    hardness = np.where(language == hard_language, 2, 1)[task]
    seen = np.where(habits["guesses"], rng.integers(size, size=len(task)), task)
    slips = habits["slips"].to_numpy() * hardness
    rating = stars[seen] + habits["leniency"] + habits["noise"] * hardness * rng.normal(size=len(task))
    wrong_ticks = rng.random((len(task), len(options))) < np.where(ticks[seen], 1.5, 0.25) * slips[:, None]
    ids = np.char.add(prefix, np.arange(size).astype(str)).astype(object)
    truth = pd.DataFrame(
        {
            "task_id": ids,
            "stars": stars,
            "issues": joined(ticks, list(options)),
            "send": np.where(send, "yes", "no"),
        }
    )
    answers = pd.DataFrame(
        {
            "task_id": ids[task],
            "worker_id": habits["worker_id"],
            "language": language[task],
            "vendor": habits["vendor"],
            "stars": rating.round().clip(1, 5).astype(int),
            "issues": joined(ticks[seen] ^ wrong_ticks, list(options)),
            "send": np.where(send[seen] ^ (rng.random(len(task)) < slips), "yes", "no"),
        }
    )
    for name in QUESTIONS:
        labels = truth[name].astype(str).replace("", "(none)").to_numpy()
        answers[f"control_{name}"] = np.where(task >= tasks, labels[task], "")
    return Form(answers, truth.iloc[:tasks])


def long_shape(wide: pd.DataFrame) -> pd.DataFrame:
    """A row per question, named in `criterion`."""
    others = wide.drop(columns=[name for name in wide.columns if name.removeprefix("control_") in QUESTIONS])
    parts = [others.assign(criterion=name, label=wide[name].astype(str)) for name in QUESTIONS]
    if "control_stars" in wide:
        parts = [
            part.assign(control_label=wide[f"control_{name}"])
            for part, name in zip(parts, QUESTIONS, strict=True)
        ]
    return pd.concat(parts, ignore_index=True)
