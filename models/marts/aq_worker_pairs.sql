-- One row per project and pair of workers with enough shared tasks; `worker_id` sorts before
-- `other_worker_id`.
{% set min_shared = annotation_quality.setting('aq_min_shared_tasks') %}
with
    budgets as (
        -- A task with n votes has n (n - 1) / 2 pairs. Past the budget only the busiest workers are paired,
        -- on all their tasks.
        select
            project_key,
            sum(n_votes) * sqrt(
                greatest(2e7, 10 * sum(n_votes))
                / greatest(sum(cast(n_votes as double) * (n_votes - 1) / 2), 1)
            ) as vote_budget
        from {{ ref('int_aq__verdicts') }}
        where round = 1
        group by project_key
    ),

    paired_workers as (
        select worker_key
        from
            (
                select
                    skills.worker_key,
                    budgets.vote_budget,
                    sum(skills.n_votes) over (
                        partition by skills.period_key order by skills.n_votes desc, skills.worker_key
                    )
                    - skills.n_votes as votes_before
                from {{ ref('int_aq__skills') }} as skills
                inner join budgets on skills.period_key = budgets.project_key
                where skills.mv_n_answers >= {{ min_shared }}
            ) as busiest_first
        where votes_before < vote_budget
    ),

    {% set votes = '(select task_key, worker_key, label_key from ' ~ ref('stg_aq__votes') ~ ' where round = 1 and worker_key in (select worker_key from %s))' %}
    pairs as (
        select one.worker_key, other.worker_key as other_key
        from {{ votes % 'paired_workers' }} as one
        inner join
            {{ votes % 'paired_workers' }} as other
            on one.task_key = other.task_key
            and one.worker_key < other.worker_key
        group by one.worker_key, other.worker_key
        having count(*) >= {{ min_shared }}
    ),

    cells as (
        select
            one.worker_key,
            other.worker_key as other_key,
            one.label_key as reference_key,
            other.label_key as assigned_key,
            count(*) as n
        from {{ votes % 'pairs' }} as one
        inner join
            {{ votes % '(select other_key as worker_key from pairs) as others' }} as other
            on one.task_key = other.task_key
        inner join pairs on one.worker_key = pairs.worker_key and other.worker_key = pairs.other_key
        group by one.worker_key, other.worker_key, one.label_key, other.label_key
    ),

    scored as (
        select
            worker_key,
            other_key,
            sum(n_reference) as n,
            sum(n_right) / sum(n_reference) as agreement,
            sum(n_reference * n_assigned) / power(sum(n_reference), 2) as chance
        from ({{ annotation_quality.class_scores('cells', 'worker_key, other_key') }}) as classes
        group by worker_key, other_key
    )

select
    one.project,
    one.worker_id,
    other.worker_id as other_worker_id,
    cast(scored.n as bigint) as n,
    scored.agreement,
    {{ annotation_quality.ratio('scored.agreement - scored.chance', '1 - scored.chance') }} as cohen_kappa,
    case when scored.chance = 1 then 'both always gave the same one label' end as null_reason
from scored
inner join {{ ref('stg_aq__workers') }} as one on scored.worker_key = one.worker_key
inner join {{ ref('stg_aq__workers') }} as other on scored.other_key = other.worker_key
