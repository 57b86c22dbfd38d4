"""The figures of every question, scorer and label. Tasks stay in their blocks, and only sums travel."""

import json
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..blocks import Blocks
from ..figures import Lead, Severity
from ..judging.design import EXPERT, PEOPLE, Designs
from ..kinds.graded.metrics import TRIALS
from ..kinds.kind import Kind, Work
from ..records import frame, grouped, schema_of, stacked
from ..stats.arrays import Floats
from ..stats.orders import widening
from ..stats.sums import named_totals, tallied
from ..words import GOOD_LABELS, known
from . import correction, severity
from .rows import Figures, Tables, tables_of
from .sums import pair_sums, system_sums
from .values import HUMANS, MEAN, Scored

SCORER = {"question_key": "integer", "judge_key": "integer", "n": "bigint"} | dict.fromkeys(
    ["project", "question", "scored_by", "system_id", "label"], "string"
)
SYSTEMS = (
    SCORER
    | dict.fromkeys(["value", "ci_low", "ci_high", "raw_value"], "double")
    | dict.fromkeys(["rank", "rank_low", "rank_high"], "bigint")
)
DIFFERENCES = (
    SCORER
    | dict.fromkeys(["difference", "ci_low", "ci_high"], "double")
    | {"other_system": "string", "is_different": "boolean", "n_to_tell": "bigint"}
)
SEVERITIES = schema_of(Severity)
Block = Mapping[int, Scored]
Named = Iterator[tuple[tuple[Any, ...], pd.DataFrame]]


@dataclass
class Plan:
    """What the passes so far have learned of one question. It travels to every block."""

    systems: pd.Index
    labels: list[int]
    # What two systems are paired by. Where no task id recurs, it is the cluster.
    prompt: str
    corrections: dict[int, pd.DataFrame] = field(default_factory=dict)
    raters: pd.DataFrame | None = None

    def numbers(self, scored: Scored, label: int) -> Iterator[tuple[int, pd.DataFrame, Floats]]:
        """Each scorer, with the tasks that it scored and their values."""
        judges = correction.corrected(scored, label, self.corrections[label]) if len(scored.runs) else {}
        tasks = scored.tasks.assign(
            system=self.systems.get_indexer(pd.Index(scored.tasks["system_id"])),
            prompt=scored.tasks[self.prompt],
        )
        for scorer, values in ({HUMANS: scored.people(label)} | judges).items():
            if (is_in := ~np.isnan(values)).any():
                yield scorer, tasks[is_in], values[is_in]


def system_tables(
    kind: Kind, work: Work, keys: Mapping[int, Mapping[str, int]], designs: Designs, names: Mapping[int, str]
) -> Iterator[tuple[str, pd.DataFrame]]:
    blocks = work.evaluated(partial(Scored.by_question, kind=kind, keys=keys, designs=designs))
    plans = _plans(blocks, kind, keys)
    sums = grouped(named_totals(blocks, partial(_sums, plans=plans)).items(), lambda each: each[0][0])
    labels, confidence = work.labels.set_index("label_key"), work.settings.confidence
    found: dict[str, list[pd.DataFrame]] = {"systems": [], "system_differences": []}
    leads, severities, tried = [], [], {}
    for question in (each for each in work.questions if sums[each.question_key]):
        key, sign = question.question_key, -1 if work.settings.asked(question.question).lower_is_better else 1
        plan, own = plans[key], {name[1:]: each for name, each in sums[key]}
        design = designs.get((key, PEOPLE)) or (None if ("votes",) in own else designs.get((key, EXPERT)))
        tables = _tables(plan, own, kind, confidence, sign, design.judge_key if design else None)
        for (scorer, label), each in tables.items():
            about = question._asdict() | {"judge_key": scorer, "scored_by": names.get(scorer, "humans")}
            for name, rows in zip(found, each[:2], strict=True):
                found[name].append(rows.assign(**about, label=labels["label"].get(label)))
        checked = {
            HUMANS,
            *(judge for own in plan.corrections.values() for judge, *_ in own.query("n_checked > 0").index),
        }
        tried[key] = scorer, label = _speaker(tables, checked, labels["match_text"].to_dict())
        lead = Lead(key, scorer, labels["label"].get(label), **_to_tell(tables[scorer, label]))
        leads.append(
            lead._replace(is_checked=scorer in checked, is_of_systems=True, is_lowest_first=sign < 0)
        )
        if (HUMANS, label) in tables and (moved := tables[HUMANS, label].severity):
            severities.append(moved._replace(question_key=key))
    yield from ((name, stacked(rows)) for name, rows in found.items())
    yield from [("leads", frame(leads, Lead)), ("severities", frame(severities, Severity))]
    trials = named_totals(blocks, partial(_trial_sums, plans=plans, tried=tried))
    wider = [(key, trial, widening(trials[key, 0], own)) for (key, trial), own in trials.items() if trial]
    yield "rank_widenings", pd.DataFrame(wider, columns=["question_key", "trial", "value"]).dropna()


def _plans(blocks: Blocks[Block], kind: Kind, keys: Mapping[int, Mapping[str, int]]) -> dict[int, Plan]:
    labels = {key: sorted(set(own.values())) if kind.has_classes else [MEAN] for key, own in keys.items()}

    def first_sums(block: Block) -> Named:
        for key, scored in block.items():
            tasks, votes = scored.tasks, scored.votes
            yield (
                (key, "tasks"),
                tasks.duplicated("prompt_draw").groupby(tasks["system_id"]).sum().to_frame("n_again"),
            )
            yield (
                (key, "raters"),
                votes.groupby(["worker_key", tasks["system_id"].to_numpy()[votes["task"]]])
                .size()
                .to_frame("n"),
            )
            yield from (
                ((key, label), correction.stratum_sums(scored, label))
                for label in labels[key]
                if len(scored.runs)
            )

    sums = named_totals(blocks, first_sums)
    plans = {}
    for key in (key for key, name in sums if name == "tasks"):
        tasks, raters = sums[key, "tasks"], sums[key, "raters"]["n"]
        plan = plans[key] = Plan(
            pd.Index(sorted(tasks.index)),
            labels[key],
            "prompt_draw" if tasks["n_again"].any() else "cluster_draw",
        )
        n_classes = len(labels[key]) if kind.is_choice else 2
        plan.corrections = {
            label: correction.corrections(sums[key, label], label, n_classes)
            for label in labels[key]
            if (key, label) in sums
        }
        if len(raters):
            plan.raters = severity.uneven_raters(
                raters.unstack(fill_value=0).reindex(columns=plan.systems, fill_value=0)
            )
    return plans


def _sums(block: Block, plans: Mapping[int, Plan]) -> Named:
    for key, scored in block.items():
        plan, votes, size = plans[key], scored.votes, len(plans[key].systems)
        if len(votes):
            yield (key, "votes"), pd.DataFrame({"n": [len(votes)]})
        for label in plan.labels:
            for scorer, tasks, values in plan.numbers(scored, label):
                cluster, prompt, system = (
                    tasks[name].to_numpy(np.int64) for name in ("cluster_key", "prompt", "system")
                )
                yield (key, scorer, label, "systems"), system_sums(cluster, system, values, size)
                yield (key, scorer, label, "pairs"), pair_sums(cluster, prompt, system, values, size)
            if plan.raters is not None and len(votes):
                voted = scored.tasks.iloc[votes["task"]]
                places = (
                    voted[plan.prompt].to_numpy(np.int64),
                    plan.systems.get_indexer(pd.Index(voted["system_id"])),
                )
                raters = plan.raters.index.get_indexer(pd.Index(votes["worker_key"]))
                yield (
                    (key, HUMANS, label, "raters"),
                    severity.normal_sums(*places, raters, scored.of(votes, label), plan.raters.shape),
                )


def _tables(
    plan: Plan,
    sums: Mapping[tuple[Any, ...], pd.DataFrame],
    kind: Kind,
    confidence: float,
    sign: int,
    drawn_by: int | None,
) -> dict[tuple[int, int], Tables]:
    """By scorer and label. A sample that was `drawn_by` a judge's labels speaks only through that judge's."""
    # Of two classes, one mirrors the other.
    n_labels, found = max(len(plan.labels) - (kind.is_choice and len(plan.labels) == 2), 1), {}
    for scorer, label in sorted(name[:2] for name in sums if name[-1] == "systems"):
        source = drawn_by if scorer == HUMANS and (drawn_by, label, "systems") in sums else scorer
        of_judge = pd.DataFrame({"doubt": 0.0, "n_checked": 0.0, "raw": np.nan}, plan.systems)
        if source:
            by_system = pd.DataFrame(plan.corrections[label].loc[source]).groupby("system_id")
            of_judge = pd.DataFrame(
                by_system.agg(doubt=("doubt", "sum"), n_checked=("n_checked", "sum"), raw=("raw", "max"))
            ).reindex(plan.systems)
        figures = Figures.of(
            sums[source, label, "systems"], sums[source, label, "pairs"], of_judge, label != MEAN
        )
        shifts = None
        if plan.raters is not None and (source, label, "raters") in sums:
            shifts = severity.shifts_of(
                sums[source, label, "raters"].to_numpy(), plan.raters.to_numpy(), figures.spread
            )
        with np.errstate(divide="ignore", invalid="ignore"):
            tables = tables_of(figures, list(plan.systems), confidence, n_labels, sign, shifts)
        if scorer != HUMANS:
            tables.systems["raw_value"] = tables.systems["system_id"].map(of_judge["raw"])
        else:
            n_tasks = pd.Series(sums[scorer, label, "systems"][1].to_numpy().round(), plan.systems)
            tables.systems["n"] = tables.systems["system_id"].map(n_tasks)
        found[scorer, label] = tables
    return found


def _speaker(
    tables: Mapping[tuple[int, int], Tables], checked: Set[int], texts: Mapping[Any, str]
) -> tuple[int, int]:
    """The scorer that says most of the systems, and the label to compare them on.

    That is the first good label that there is, or else the commonest. The people speak before a judge that is
    hardly surer, or that nobody has checked.
    """

    def sureness(scorer: int) -> tuple[bool, int, float, float, int]:
        own = [found for (each, _), found in tables.items() if each == scorer]
        systems, differences = (
            pd.concat(each.systems for each in own),
            pd.concat(each.differences for each in own),
        )
        gaps = differences["ci_high"] - differences["ci_low"]
        width = gaps.mean() if gaps.notna().any() else (systems["ci_high"] - systems["ci_low"]).mean()
        width = known(width, np.inf) * (1 if scorer == HUMANS else limits.SURER_JUDGE)
        return scorer not in checked, -len(systems), gaps.isna().sum(), round(width, 9), scorer

    def preference(label: int) -> tuple[int, float]:
        text = texts.get(label)
        place = GOOD_LABELS.index(text) if text in GOOD_LABELS else len(GOOD_LABELS)
        return place, -round(tables[scorer, label].systems["value"].mean(), 9)

    scorer = min({each for each, _ in tables}, key=sureness)
    return scorer, min(sorted(label for each, label in tables if each == scorer), key=preference)


def _to_tell(tables: Tables) -> dict[str, Any]:
    """Of the leader, against the nearest system that it is not shown to beat."""
    first, *others = tables.systems.sort_values(["rank", "system_id"])["system_id"]
    rows = tables.differences[tables.differences["system_id"] == first].set_index("other_system").loc[others]
    found = {"strangers": json.dumps(rows.index[rows["n"] == 0].tolist())}
    for rival in rows[~rows["is_different"]].head(1).to_dict("records"):
        is_moved = tables.severity and np.isnan(rival["n_to_tell"])
        obstacle = "prompts" if not rival["n"] else "raters" if is_moved else None
        return found | {"n_more": rival["n_to_tell"], "obstacle": obstacle}
    return found | {"obstacle": "raters" if tables.severity and np.isnan(tables.severity.value) else None}


def _trial_sums(block: Block, plans: Mapping[int, Plan], tried: Mapping[int, tuple[int, int]]) -> Named:
    """Of the values less their prompt's mean, by each spare column that may be a cluster."""
    for key, scored in block.items():
        trials = [trial for trial in TRIALS[1:] if scored.tasks[f"bundle_{trial}"].iloc[0] >= 0]
        for scorer, tasks, values in (
            plans[key].numbers(scored, tried[key][1]) if trials and key in tried else ()
        ):
            gaps = values - pd.Series(values).groupby(tasks["prompt"].to_numpy()).transform("mean").to_numpy()
            for trial in [0, *trials] * (scorer == tried[key][0]):
                keys = {
                    "system": tasks["system"].to_numpy(),
                    "bundle": tasks[f"bundle_{trial}" if trial else "cluster_key"].to_numpy(),
                }
                yield (key, trial), tallied(keys, residual=gaps, size=np.ones(len(gaps)))
