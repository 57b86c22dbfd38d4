-- One row per period that has a first-round task or a control answer, and one per project for 'all'.
with
    activity as (
        select project_key, period_key, count(*) as n_tasks, sum(n_votes) as n_votes, 0 as n_control
        from {{ ref('int_aq__verdicts') }}
        where round = 1
        group by project_key, period_key
        union all
        select project_key, period_key, 0, 0, count(*)
        from {{ ref('stg_aq__control_answers') }}
        group by project_key, period_key
    ),

    totals as (
        select
            scope_key as period_key,
            sum(n_tasks) as n_tasks,
            sum(n_votes) as n_votes,
            sum(n_control) as n_control
        from {{ annotation_quality.in_own_period_and_all('activity') }} as scoped
        group by scope_key
    ),

    newest as (
        select scope_key as period_key, max(answered_at) as data_through
        from
            {{ annotation_quality.in_own_period_and_all(
        '(select project_key, period_key, max(answered_at) as answered_at from ' ~ ref('stg_aq__votes') ~ ' group by project_key, period_key)'
    ) }}
            as scoped
        group by scope_key
    ),

    periods as (
        select
            *,
            -- Batches have no end: each counts as complete.
            max(
                case
                    when
                        is_in_series
                        and coalesce(
                            period_end <= cast('{{ annotation_quality.setting("aq_as_of") }}' as date), true
                        )
                    then period_key
                end
            ) over (partition by project_key) as latest_complete_key
        from
            (
                select distinct
                    project, project_key, period_key, period, period_start, period_end, is_in_series
                from {{ ref('stg_aq__calendar') }}
            ) as calendar
        left join totals using (period_key)
        left join newest using (period_key)
        where n_tasks is not null or period_key = project_key
    )

select
    project,
    project_key,
    period_key,
    period,
    period_start,
    case
        when is_in_series
        then cast(row_number() over (partition by project_key, is_in_series order by period_key) as integer)
    end as period_number,
    is_in_series and period_key >= coalesce(latest_complete_key, 0) as is_recent,
    period_key
    = {{ 'coalesce(latest_complete_key, project_key)' if annotation_quality.setting('aq_gate_period') == 'latest' else 'project_key' }}
    as is_tested,
    cast(coalesce(n_tasks, 0) as bigint) as n_tasks,
    cast(coalesce(n_votes, 0) as bigint) as n_votes,
    cast(coalesce(n_control, 0) as bigint) as n_control,
    data_through
from periods
