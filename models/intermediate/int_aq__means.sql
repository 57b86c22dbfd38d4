-- One row per period and metric that is a plain mean of numbers that patterns do not hold, with its interval.
with
    tasks as (
        select verdicts.project_key, verdicts.period_key, posterior.consistency
        from {{ ref('int_aq__verdicts') }} as verdicts
        inner join {{ ref('int_aq__consistency') }} as posterior using (task_key, round)
        where round = 1 and verdicts.n_votes > 1
    ),

    consistency as (
        select
            scope_key as period_key,
            count(*) as n,
            avg(consistency) as value,
            var_pop(consistency) as variance
        from {{ annotation_quality.in_own_period_and_all('tasks') }} as both_periods
        group by scope_key
    ),

    skill as (
        select period_key, count(*) as n, avg(skill) as value, var_pop(skill) as variance
        from {{ ref('int_aq__skills') }}
        where skill is not null
        group by period_key
    )

select period_key, 'consistency' as metric, value, n, ci_low, ci_high
from ({{ annotation_quality.with_mean_interval('consistency') }}) as bounded
union all
select period_key, 'mean_skill', value, n, ci_low, ci_high
from
    (
        {{ annotation_quality.with_mean_interval('skill', lowest=-1 if annotation_quality.setting('aq_skill_metric') == 'mcc' else 0) }}
    ) as bounded
