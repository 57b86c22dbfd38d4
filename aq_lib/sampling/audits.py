"""What each question's audit stands for, and whether it looks random."""

from functools import partial
from math import log, sqrt

import pandas as pd

from .. import limits
from ..blocks import Blocks
from ..figures import Audit
from .samples import Sample, Spread
from .signs import OTHER_MIX, Alike, audit_difference
from .weights import task_weights

Counts = dict[int, float]
SIGNS = ("votes", "margin", "verdict")


def audits_of(sample: Sample, is_accepted: bool) -> list[Audit]:
    return [
        _audit(each, sample.weighed.get(each.question_key), is_accepted)._replace(
            weighed_by=sample.weighed_by.get(each.question_key)
        )
        for each in sample.spreads
    ]


def weights_of(sample: Sample, audited: Blocks[pd.DataFrame]) -> Blocks[pd.DataFrame] | pd.DataFrame:
    if sample.log_weights is None:
        return pd.DataFrame()
    return audited.map(partial(task_weights, log_weights=sample.log_weights))


def _audit(spread: Spread, weighed: pd.DataFrame | None, is_accepted: bool) -> Audit:
    """`weighed` has the `level_sums` of an audit with weights."""
    n_effective, signs = float(spread.n_audited), []
    if weighed is not None:
        total, squares = weighed.xs("period", level="factor").to_numpy().sum(0)
        n_effective = total**2 / squares
    for name in SIGNS:
        levels = spread.levels[name]
        n = levels["audited"]
        if weighed is not None:
            n = (
                weighed.xs(name, level="factor")["weight"]
                .droplevel(0)
                .reindex(levels["level"], fill_value=0)
                .to_numpy()
            )
        n = n * (min(n_effective, spread.n_draws) / n.sum())
        signs.append(list(map(Alike, levels["level"].tolist(), n.tolist(), levels["work"].tolist())))
    difference = audit_difference(*signs)
    return with_panels(
        Audit(
            spread.question_key,
            spread.n_audited,
            not difference or is_accepted,
            difference in (None, OTHER_MIX) or is_accepted,
            difference,
            n_effective=round(n_effective, 3),
            is_clustered="cluster" in spread.levels,
        ),
        *(
            dict(zip(own["level"].tolist(), own["audited"].tolist(), strict=True)) if own else {}
            for own in map(spread.levels.get, ("experts", "ahead", "upheld", "split", "sided"))
        ),
    )


def with_panels(
    audit: Audit, experts: Counts, ahead: Counts, upheld: Counts, split: Counts, sided: Counts
) -> Audit:
    """Audited tasks by their experts, by their label's lead, and by their experts if the verdict stood.

    The last two are by expert: the tasks on which they were split, and those where this one gave the verdict.
    """
    n, n_alone = audit.n_audited, experts.get(1, 0)
    n_paired, n_upheld = n - n_alone, sum(upheld.values())
    # A second expert who is called where the first overrules the workers sees only the doubtful labels.
    gap = upheld.get(1, 0) / max(n_alone, 1) - (n_upheld - upheld.get(1, 0)) / max(n_paired, 1)
    error = sqrt(n_upheld * (n - n_upheld) / max(n * n_alone * n_paired, 1))
    usual = sum(sided.values()) / max(sum(split.values()), 1)
    z = sqrt(limits.UNEQUAL_EXPERTS_Z**2 + 2 * log(max(len(split) / 2, 1)))
    return audit._replace(
        has_unequal_experts=any(
            abs(sided.get(each, 0) - usual * k) > z * sqrt(usual * k / 2) for each, k in split.items()
        ),
        n_paired=round(n_paired),
        is_paired_on_dispute=bool(n_alone and n_paired and gap > limits.AUDIT_Z * error),
        panel_share=(n_paired - experts.get(2, 0)) / n,
        tied_share=ahead.get(0, 0) / n,
        narrow_share=ahead.get(1, 0) / n,
        clear_share=ahead.get(2, 0) / n,
    )
