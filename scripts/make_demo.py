"""Write the demo seeds (`make seeds`): the ACC paper's worked example, and simulated work."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from forms import Rater, simulate_form, team
from simulator import Controls, Period, Reannotation, Simulation, Worker, crowd, simulate

SEEDS = Path(__file__).resolve().parents[1] / "seeds"
TUTORIAL = SEEDS.parent / "examples" / "tutorial"
SHARES = {"ok": 0.6, "spam": 0.25, "abuse": 0.15}

# Yes votes of five, the expert's label, tasks. The paper gives only the two margins (its Tables 1 and 2);
# the wrong verdicts are put on the closest votes.
PAPER_TASKS = [
    (5, "Yes", 5),
    (4, "Yes", 5),
    (3, "Yes", 10),
    (3, "No", 10),
    (2, "Yes", 20),
    (2, "No", 10),
    (1, "No", 60),
    (0, "No", 880),
]


def paper_example() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Annotations and expert labels. The paper names no reviewers, so five take turns to dissent."""
    yes_votes, expert, count = zip(*PAPER_TASKS, strict=True)
    task = np.arange(sum(count))
    experts = pd.DataFrame(
        {"project": "paper_example", "task_id": task + 1, "label": np.repeat(expert, count)}
    )
    is_yes = (task[:, None] + np.arange(5)) % 5 < np.repeat(yes_votes, count)[:, None]
    votes = experts[["project", "task_id"]].merge(pd.Series(list("ABCDE"), name="worker_id"), how="cross")
    return votes.assign(label=np.where(is_yes.ravel(), "Yes", "No"), round=1), experts


def simulated_moderation() -> Simulation:
    """Ten weeks: a spammer throughout, weaker newcomers from week 6, and drift towards spam in week 10."""
    spammer = Worker("w20", bias_label="ok", bias=1, seconds=1.5, volume=0.7)
    founders = [
        replace(worker, seconds=12 + 2 * (index % 5), expired=0.01)
        for index, worker in enumerate(crowd(19, 0.93, 0.98))
    ]
    after_turnover = founders[::2] + crowd(9, 0.76, 0.84, first=21)
    drifted = [replace(worker, bias_label="spam", bias=0.25) for worker in after_turnover]
    pools = [founders] * 5 + [after_turnover] * 4 + [drifted]
    return simulate(
        [Period([*pool, spammer], tasks=300, votes=3, shares=SHARES) for pool in pools],
        seed=1,
        project="simulated_moderation",
        controls=Controls(tasks=40, rate=0.09),
        page_size=10,
        expert_rate=0.1,
        reannotation=Reannotation(rate=0.2, days=21),
    )


def simulated_form() -> pd.DataFrame:
    """Reviews of support replies, in which French is hard, one rater is lenient and one guesses."""
    raters = [*team(8), Rater("r09", leniency=1), Rater("r10", guesses=True, vendor="south")]
    answers = simulate_form(raters, tasks=400, controls=40, hard_language="fr").answers
    return answers.assign(project="simulated_replies")


def tutorial_texts() -> dict[str, str]:
    """A simulated pool in Toloka's layout, and the right answers, which stand in for an expert."""
    pool = [*crowd(9, 0.9, 0.95), *crowd(1, 0.7, 0.7, first=10), Worker("w11", bias_label="ok", bias=1)]
    work = simulate([Period(pool, tasks=600, votes=3, shares=SHARES)], seed=2, expert_rate=1)
    names = {"task_id": "ASSIGNMENT:task_id", "worker_id": "ASSIGNMENT:worker_id", "label": "OUTPUT:verdict"}
    export = work.annotations[list(names)].rename(columns=names)
    export.insert(0, "INPUT:text", "Simulated comment " + export["ASSIGNMENT:task_id"].astype(str))
    return {
        "assignments.tsv": export.to_csv(index=False, sep="\t", lineterminator="\n"),
        "right_answers.csv": work.expert_labels[["task_id", "label"]].to_csv(
            index=False, lineterminator="\n"
        ),
    }


def seed_texts() -> dict[str, str]:
    """Each seed's file name and content."""
    paper_votes, paper_experts = paper_example()
    moderation = simulated_moderation()
    labels = {"paper_example": ["Yes", "No"], "simulated_moderation": list(SHARES)}
    tables = {
        "aq_demo_annotations.csv": pd.concat([paper_votes, moderation.annotations]),
        "aq_demo_expert_labels.csv": pd.concat([paper_experts, moderation.expert_labels]),
        "aq_demo_labels.csv": pd.Series(labels, name="label").explode().rename_axis("project").reset_index(),
        "aq_demo_form.csv": simulated_form(),
    }
    return {name: table.to_csv(index=False, lineterminator="\n") for name, table in tables.items()}


if __name__ == "__main__":
    for folder, texts in [(SEEDS, seed_texts()), (TUTORIAL, tutorial_texts())]:
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
