-- One row per scope and metric that is a plain mean of numbers that patterns do not hold, with its interval.
{% set metrics = annotation_quality.catalogue().metrics %}
with
    tasks as (
        select verdicts.period_key, task_key, round, posterior.consistency
        from {{ ref('int_aq__verdicts') }} as verdicts
        inner join {{ ref('int_aq__consistency') }} as posterior using (task_key, round)
        where round = 1 and verdicts.n_votes > 1
    ),

    consistency as (
        select scope_key, count(*) as n, avg(consistency) as value, var_pop(consistency) as variance
        from {{ annotation_quality.in_all_scopes('tasks') }} as scoped
        group by scope_key
    ),

    skill as (
        select scope_key, count(*) as n, avg(skill) as value, var_pop(skill) as variance
        from {{ ref('int_aq__skills') }}
        where skill is not null
        group by scope_key
    )

select scope_key, 'consistency' as metric, value, n, ci_low, ci_high
from
    ({{ annotation_quality.with_mean_interval('consistency', lowest=metrics.consistency.lowest) }}) as bounded
union all
select scope_key, 'mean_skill', value, n, ci_low, ci_high
from
    (
        {{ annotation_quality.with_mean_interval('skill', lowest=metrics[annotation_quality.setting('aq_skill_metric')].lowest) }}
    ) as bounded
