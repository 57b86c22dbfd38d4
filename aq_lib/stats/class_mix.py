"""What the classes of each scope's votes, audit and controls show."""

import pandas as pd

from ..catalogue import CASES, FOUND

LABEL = ["scope_key", "label_key"]


def class_mixes(patterns: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """The columns of `ClassMix`, from the rows of int_aq__vote_patterns and int_aq__unit_cells."""
    cells = cells.assign(n=cells["n"] * cells["n_tasks"], label_key=cells["reference_key"])
    controls, audited = (cells[cells["comparison"] == name] for name in ("vote_vs_control", "best_vs_expert"))
    given = pd.concat([patterns[LABEL], controls.assign(label_key=controls["assigned_key"])[LABEL]])
    by_class = audited.groupby(LABEL)["n"].sum().groupby(level=0)
    verdicts = patterns[(patterns["round"] == 1) & (patterns["label_key"] == patterns["verdict_key"])]
    counts = [verdicts.groupby(LABEL)["n_tasks"].sum(), controls.groupby(LABEL)["n"].sum()]
    shares = pd.concat(
        [n / n.groupby(level=0).transform("sum") for n in counts], axis=1, keys=["tasks", "controls"]
    )
    gaps = (shares["tasks"].fillna(0) - shares["controls"].fillna(0)).abs().groupby(level=0).sum()
    columns = {
        "n_labels_given": given.groupby("scope_key")["label_key"].nunique(),
        "n_other_audited": by_class.sum() - by_class.max(),
        "control_mix_distance": (gaps / 2).round(10).where(shares.groupby(level=0).count().all(axis=1)),
    }
    return (
        pd.DataFrame(columns)
        .fillna({"n_labels_given": 0, "n_other_audited": 0})
        .rename_axis("scope_key")
        .reset_index()
    )


def vote_shares(patterns: pd.DataFrame) -> pd.DataFrame:
    """Per scope and label, as `value`: the sum over tasks of its share of their votes."""
    shares = patterns["n_tasks"] * patterns["n_votes"] / patterns["n_task_votes"]
    return shares.groupby([patterns[name] for name in LABEL]).sum().rename("value").reset_index()


def class_checks(
    measured: pd.DataFrame, votes: pd.DataFrame, classes: pd.DataFrame, scopes: pd.DataFrame
) -> pd.DataFrame:
    """The columns of `ClassCheck`, for each of these scopes that is audited. `votes` are `vote_shares`."""
    audited = measured[
        (measured["comparison"] == "best_vs_expert") & measured["scope_key"].isin(scopes["scope_key"])
    ]

    def by_label(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.dropna(subset="label_key").astype(dict.fromkeys(LABEL, "int64")).set_index(LABEL)

    columns = [
        by_label(audited[audited["metric"].isin(["recall", FOUND])])[["value", "ci_low", "ci_high"]],
        by_label(audited[audited["metric"] == CASES])["value"].rename("n_cases"),
        by_label(classes[classes["scope_key"].isin(audited["scope_key"])])["is_declared"],
    ]
    shares = by_label(votes.reindex(columns=[*LABEL, "value"]))["value"]
    return (
        pd.concat(columns, axis=1)
        .join(by_label(measured[measured["metric"] == "prevalence"])["value"].rename("prevalence"))
        .join((shares / shares.groupby("scope_key").transform("sum")).rename("vote_share"))
        .fillna({"n_cases": 0})
        .reset_index()
    )
