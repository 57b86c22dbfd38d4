"""How often systems, judges and leaderboards are judged rightly, over simulated projects.

PYTHONPATH=.:integration_tests/support .venv/bin/python benchmarks/contest_quality.py --projects 100
"""

import argparse
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

import contests
from runner import built_tables

FLAWS = ("few failures", "silent class", "blanks", "absent rows", "narrow scale")
RATES, RECALLS = [0.6, 0.7, 0.95], [(0.9, 0.95), (0.6, 0.97), (0.9, 0.97)]
LEVEL, SPREAD = np.zeros(6), np.linspace(0.75, -0.75, 4)


def stacked(cases: Mapping[str, Sequence[pd.DataFrame]]) -> pd.DataFrame:
    return pd.concat(
        rows.assign(project=f"{name}#{n}") for name, own in cases.items() for n, rows in enumerate(own)
    )


def case_of(rows: pd.DataFrame) -> "pd.Series[str]":
    return rows["project"].str.partition("#")[0].rename("case")


def holds(rows: pd.DataFrame, truth: "float | pd.Series[float]", prefix: str = "") -> "pd.Series[bool]":
    return (rows[f"{prefix}ci_low"] <= truth) & (truth <= rows[f"{prefix}ci_high"])


def cleared_judges(projects: int) -> "pd.Series[float]":
    """By flaw, soundness and what there is to check the judge against."""
    answers, experts = {}, {}
    for flaw in FLAWS:
        for is_sound in (False, True) if flaw not in ("blanks", "absent rows") else (False,):
            for against in ("people", "experts")[: 1 + (flaw != "absent rows")]:
                name = f"{'sound for ' * is_sound}{flaw}, by {against}"
                made = [
                    contests.judge_case(flaw, is_sound, seed, 3 * (against == "people"))
                    for seed in range(projects)
                ]
                question = "stars" if flaw == "narrow scale" else "label"
                answers[name] = [own.assign(question=question) for own, _ in made]
                experts[name] = [
                    own.assign(question=question)[: len(own) * (against == "experts")] for _, own in made
                ]
    (rows,) = built_tables(
        ["aq_judges where period = 'all' and is_main"],
        aq_annotations=stacked(answers),
        aq_expert_labels=stacked(experts),
        aq_columns={"question": "question"},
        aq_questions={"stars": {"kind": "rating"}},
    )
    return (rows["can_stand_in"] == "yes").astype(float).groupby(case_of(rows)).mean()


def drawn_checks(projects: int) -> pd.DataFrame:
    """How often intervals hold the truth about a judge that finds 40% of the failures."""
    made = {
        by: [contests.drawn_check(by, seed) for seed in range(projects)]
        for by in ("judge", "marked", "unmarked")
    }
    labels, judges, warnings = built_tables(
        [
            "aq_judge_labels where period = 'all' and label = 'fail'",
            "aq_judges where period = 'all'",
            "aq_input_warnings",
        ],
        aq_annotations=stacked({by: [each[0] for each in own] for by, own in made.items()}),
        aq_expert_labels=stacked({by: [each[1] for each in own] for by, own in made.items()}),
    )
    accuracy, chance = 0.9 * 0.97 + 0.1 * 0.4, 0.1 * 0.067 + 0.9 * 0.933
    found = {
        "recall": holds(labels, 0.4, "recall_").groupby(case_of(labels)),
        "share": holds(labels, 0.1).groupby(case_of(labels)),
        "accuracy": holds(judges, accuracy, "accuracy_").groupby(case_of(judges)),
        "kappa": holds(judges, (accuracy - chance) / (1 - chance), "cohen_kappa_").groupby(case_of(judges)),
        "flagged": judges["project"]
        .isin(warnings["project"][warnings["blocks_pass"]])
        .groupby(case_of(judges)),
    }
    return pd.DataFrame({name: own.mean() for name, own in found.items()})


def corrected_rates(projects: int) -> pd.DataFrame:
    """By the number of prompts that people checked, of 1,000, and the system's true rate."""
    cases = {
        f"{checked} checked": [
            contests.judged_systems(RATES, RECALLS, 1000, checked, seed) for seed in range(projects)
        ]
        for checked in (50, 200)
    }
    rows, differences = built_tables(
        [
            "aq_systems where label = 'pass'",
            "aq_system_differences where label = 'pass' and scored_by = 'judge'",
        ],
        aq_annotations=stacked(cases),
        aq_columns={"system": "system"},
    )
    rates = {f"s{number}": rate for number, rate in enumerate(RATES)}
    rows = rows.assign(rate=rows["system"].map(rates), width=rows["ci_high"] - rows["ci_low"])
    rows = rows.assign(covered=holds(rows, rows["rate"]))
    found = rows.groupby([case_of(rows), "rate", "scored_by"])[["covered", "width"]].mean().unstack()
    gaps = differences["system"].map(rates) - differences["other_system"].map(rates)
    all_hold = holds(differences, gaps).groupby([case_of(differences), differences["project"]]).all()
    found["covered", "all differences"] = all_hold.groupby("case").mean().reindex(found.index, level="case")
    return pd.DataFrame(found)


def _orders(rows: pd.DataFrame, name: str, scores: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    case, number = case_of(rows), rows[name].str[1:].astype(int)
    truth = pd.Series([scores[each][at] for each, at in zip(case, number, strict=True)], rows.index)
    is_best = truth == truth.groupby(rows["project"]).transform("max")
    is_last = (truth == truth.groupby(rows["project"]).transform("min")) & ~is_best
    is_out = rows["rank_low"] > 1
    return pd.DataFrame(
        {
            "covered": holds(rows, truth).groupby(case).mean(),
            "a best one is ruled out": (is_out & is_best)
            .groupby([case, rows["project"]])
            .any()
            .groupby("case")
            .mean(),
            "the last is ruled out": is_out[is_last].groupby(case).mean(),
        }
    )


def system_orders(projects: int) -> pd.DataFrame:
    """Mean ratings on 200 prompts."""
    means = {"level": LEVEL, "spread": SPREAD / 2, "level, 20 topics": LEVEL}
    cases = {
        name: [
            contests.rated_systems(own, 200, seed=seed, topics=20 * ("topics" in name))
            for seed in range(projects)
        ]
        for name, own in means.items()
    }
    answers = stacked(cases)
    (rows,) = built_tables(
        ["aq_systems"],
        aq_annotations=answers.assign(topic=answers["topic"].fillna(answers["task_id"])),
        aq_columns={"system": "system", "cluster": "topic"},
        aq_questions={"label": {"kind": "rating"}},
    )
    return _orders(rows, "system", {name: list(50 + own) for name, own in means.items()})


def leaderboard_orders(projects: int) -> pd.DataFrame:
    seeds = range(projects)
    cases = {
        "level": (LEVEL, [contests.compared_items(LEVEL, 40, seed) for seed in seeds]),
        "level, by prompt": (
            LEVEL,
            [contests.compared_items(LEVEL, 15, seed, by_prompt=1) for seed in seeds],
        ),
        "spread": (SPREAD, [contests.compared_items(SPREAD, 60, seed) for seed in seeds]),
        "weaker left": (
            SPREAD / 4,
            [contests.compared_items(SPREAD / 4, 200, seed, side=0.41) for seed in seeds],
        ),
        "level rankings": (LEVEL, [contests.ranked_items(LEVEL, 40, seed=seed) for seed in seeds]),
        "spread rankings": (SPREAD, [contests.ranked_items(SPREAD, 40, seed=seed) for seed in seeds]),
    }
    answers = stacked({name: own for name, (_, own) in cases.items()})
    (rows,) = built_tables(
        ["aq_rankings"],
        aq_annotations=answers.assign(question=np.where(answers["left"].isna(), "order", "winner")),
        aq_columns={"question": "question", "cluster": "prompt"},
        aq_questions={"order": {"kind": "ranking"}, "winner": {"kind": "pairwise"}},
    )
    return _orders(
        rows.assign(value=rows["score"]), "item", {name: list(own) for name, (own, _) in cases.items()}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    measures = {
        each.__name__: each
        for each in (cleared_judges, drawn_checks, corrected_rates, system_orders, leaderboard_orders)
    }
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--projects", type=int, default=100)
    arguments = parser.parse_args()
    for name in arguments.measures:
        print(f"\n{name}\n{measures[name](arguments.projects).round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
