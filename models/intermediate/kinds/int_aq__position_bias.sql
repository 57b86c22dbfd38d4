-- One row per scope and worker or model of a pairwise question, and one with `worker_key` 0 for all
-- people: how much more often they chose the item shown left than the one shown right.
{{ config(enabled=annotation_quality.uses_kind('pairwise')) }}
{% set limits = annotation_quality.limits() %}

with
    shown as (
        select distinct
            tasks.task_key, workers.worker_key, given.is_model, given.is_swapped, given.shown_side as side
        from {{ ref('stg_aq__rows') }} as given
        inner join {{ ref('stg_aq__tasks') }} as tasks using (project, question, task_id)
        inner join {{ ref('stg_aq__workers') }} as workers using (project, question, worker_id)
        where
            given.shown_side is not null
            and coalesce(given.set_aside_as, 'other_order') = 'other_order'
            and coalesce(given.round, 1) = 1
    ),

    {% set turn = 'case when is_swapped then -1 else 1 end' %}
    {% set own = 'case when is_model then 0 else %s end' %}
    answers as (
        select
            coalesce(verdicts.period_key, votes.period_key) as period_key,
            votes.slice_key,
            shown.*,
            -- What the other people on the task would have chosen in this order. The better item may often
            -- be on one side.
            {{ turn }}
            *
            {{ annotation_quality.ratio(
                'sum(%s) over (partition by shown.task_key) - %s' % (own % ('side * ' ~ turn), own % ('side * ' ~ turn)),
                'sum(%s) over (partition by shown.task_key) - %s' % (own % 1, own % 1),
            ) }}
            as due_side
        from shown
        inner join
            {{ ref('stg_aq__outcomes') }} as votes
            on shown.task_key = votes.task_key
            and shown.worker_key = votes.worker_key
        left join
            {{ ref('int_aq__verdicts') }} as verdicts
            on shown.task_key = verdicts.task_key
            and verdicts.round = 1
        where votes.outcome in ('vote', 'model_vote') and votes.round = 1
    ),

    tasks as (
        select
            scope_key,
            0 as worker_key,
            false as is_person,
            count(*) as n,
            sum(side) as side,
            0 as n_alone,
            0 as excess
        from {{ annotation_quality.in_all_scopes('answers', is_per_task=false) }} as scoped
        where not is_model
        group by scope_key, task_key
        union all
        select
            scope_key,
            worker_key,
            {{ annotation_quality.any_true() }} (not is_model),
            count(*),
            sum(side),
            count(*) - count(due_side),
            sum(side - coalesce(due_side, 0))
        from {{ annotation_quality.in_scopes('answers') }} as scoped
        group by scope_key, worker_key, task_key
    ),

    {% set mean = annotation_quality.ratio('sum(side)', 'sum(n)') %}
    means as (
        select
            scope_key,
            worker_key,
            {{ annotation_quality.any_true() }} (is_person) as is_person,
            count(*) as n,
            {{ mean }} as value,
            abs(sum(side * side) - 2 * {{ mean }} * sum(side * n) + power({{ mean }}, 2) * sum(n * n))
            * count(*)
            / power(sum(n), 2) as variance,
            {{ annotation_quality.ratio('sum(excess)', 'sum(n)') }} as excess,
            {{ annotation_quality.ratio('sum(n_alone)', 'sum(n)') }} as share_alone
        from tasks
        group by scope_key, worker_key
    ),

    -- Where nobody else saw the task, the team's own lean is what is due.
    leanings as (
        select
            *,
            case
                when worker_key = 0
                then value
                else
                    excess
                    - share_alone
                    * coalesce(max(case when worker_key = 0 then value end) over (partition by scope_key), 0)
            end as own_lean,
            {{ limits.position_bias_z }}
            * sqrt((variance + 1 / cast(n as {{ annotation_quality.double() }})) / n) as chance_lean
        from means
    ),

    -- One worker who leans far would make all the others seem to lean the other way.
    peers as (
        select scope_key, {{ annotation_quality.median('own_lean') }} as usual_lean
        from leanings
        where is_person and n >= {{ limits.judge_min_answers }}
        group by scope_key
    ),

    compared as (
        select *, own_lean - case when is_person then coalesce(usual_lean, 0) else 0 end as lean
        from leanings
        left join peers using (scope_key)
    )

select
    scope_key,
    worker_key,
    n,
    value,
    ci_low,
    ci_high,
    n >= {{ limits.judge_min_answers }}
    and value * lean > 0
    and {{ annotation_quality.rounded('least(abs(value), abs(lean)) - greatest(%s, chance_lean)' % limits.notable_position_bias) }}
    > 0 as is_biased
from ({{ annotation_quality.with_mean_interval('compared', lowest=-1) }}) as bounded
