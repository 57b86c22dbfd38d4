-- One row per worker whose tasks have another class mix than their question's, and common class: its share of
-- those tasks. Without it, a team on a queue with few positives seems to miss them all.
-- Only other people's votes decide who is listed, so no habit of their own makes a worker's tasks unusual.
{% set limits = annotation_quality.limits() %}
with
    own as (
        select
            question_key,
            worker_key,
            case when is_reference then verdict_key else label_key end as label_key,
            cast(
                sum(case when is_reference then 0 else n end) as {{ annotation_quality.double() }}
            ) as n_assigned,
            cast(
                sum(case when is_reference then n else 0 end) as {{ annotation_quality.double() }}
            ) as n_reference
        from {{ ref('int_aq__worker_votes') }}
        cross join (values (true), (false)) as sides(is_reference)
        where verdict_key is not null
        group by 1, 2, 3
    ),

    workers as (
        select question_key, worker_key, sum(n_assigned) as n from own group by question_key, worker_key
    ),

    classes as (
        select
            question_key,
            label_key,
            sum(n_assigned) as n_assigned,
            sum(sum(n_assigned)) over (partition by question_key) as n
        from own
        group by question_key, label_key
    ),

    met as (
        select
            votes.worker_key,
            counts.label_key,
            sum(counts.n_votes - case when counts.label_key = votes.label_key then 1 else 0 end) as n_votes
        from {{ ref('stg_aq__votes') }} as votes
        inner join {{ ref('int_aq__task_labels') }} as counts on votes.task_key = counts.task_key
        where
            votes.round = 1 and counts.round = 1 and {{ annotation_quality.is_choice('votes.question_key') }}
        group by votes.worker_key, counts.label_key
    ),

    with_overlap as (
        select
            workers.*,
            totals.n_met,
            -- Tasks that got an extra vote may have been picked for their first votes, not for their class.
            totals.n_met / workers.n
            > {{ limits.escalated_overlap_ratio }}
            * sum(totals.n_met) over (partition by workers.question_key)
            / sum(workers.n) over (partition by workers.question_key) as may_be_escalated
        from workers
        inner join
            (select worker_key, sum(n_votes) as n_met from met group by worker_key) as totals
            on workers.worker_key = totals.worker_key
    ),

    shares as (
        select
            workers.worker_key,
            classes.label_key,
            workers.n,
            workers.may_be_escalated,
            (coalesce(own.n_reference, 0) + {{ limits.unusual_prior_tasks }} * classes.n_assigned / classes.n)
            / (workers.n + {{ limits.unusual_prior_tasks }}) as share,
            {{ annotation_quality.ratio('coalesce(met.n_votes, 0)', 'workers.n_met') }} as here,
            (classes.n_assigned - coalesce(own.n_assigned, 0)) / (classes.n - workers.n) as overall
        from with_overlap as workers
        inner join
            classes
            on workers.question_key = classes.question_key
            and classes.n_assigned / classes.n >= {{ limits.unusual_min_class_share }}
        left join own on workers.worker_key = own.worker_key and classes.label_key = own.label_key
        left join met on workers.worker_key = met.worker_key and classes.label_key = met.label_key
    ),

    judged as (
        select
            *,
            {{ annotation_quality.any_true() }} (
                abs(here - overall) > greatest(
                    {{ limits.unusual_min_gap }}, {{ limits.unusual_z }} * sqrt(overall * (1 - overall) / n)
                )
                and greatest(here * (1 - overall), overall * (1 - here))
                > {{ limits.unusual_odds_ratio }} * least(here * (1 - overall), overall * (1 - here))
            ) over (partition by worker_key) as is_unusual
        from shares
    )

select judged.worker_key, labels.class_index, judged.share, judged.may_be_escalated
from judged
inner join {{ ref('int_aq__labels') }} as labels on judged.label_key = labels.label_key
where judged.is_unusual
