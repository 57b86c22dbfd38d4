-- One row per period and worker of a project with timed or expired work: whether they are too fast, or
-- often overdue.
{% set min_timed_tasks = 10 %}
{% set min_expired_pages = 3 %}
with
    work as (
        -- Like its verdict, a vote belongs to its task's period.
        select
            outcomes.project_key,
            coalesce(verdicts.period_key, outcomes.period_key) as period_key,
            outcomes.worker_key,
            outcomes.page_key,
            outcomes.answered_at,
            outcomes.seconds,
            outcomes.outcome
        from {{ ref('stg_aq__outcomes') }} as outcomes
        left join
            {{ ref('int_aq__verdicts') }} as verdicts
            on outcomes.task_key = verdicts.task_key
            and verdicts.round = 1
            and outcomes.outcome = 'vote'
            and outcomes.round = 1
        where
            outcomes.outcome in (
                'vote',
                'control',
                'control_repeat',
                'superseded',
                'no_label',
                'undeclared_label',
                'rejected',
                'expired'
            )
            -- The whole project, since workers who never let a page expire are peers too.
            and outcomes.project_key in (
                select distinct project_key
                from {{ ref('stg_aq__answers') }}
                where seconds is not null or page_key is not null or outcome = 'expired'
            )
    ),

    -- Rows of one page that show the same time share it.
    paged as (
        select
            *,
            case
                when page_key is null
                then 1
                else count(*) over (partition by worker_key, page_key, answered_at, seconds)
            end as page_size
        from work
    ),

    workers as (
        select
            scope_key as period_key,
            worker_key,
            count(case when is_timed then 1 end) as n_timed,
            median(case when is_timed then seconds / page_size end) as seconds_per_task,
            round(sum(1 / cast(page_size as double)), 6) as n_pages,
            round(
                sum(case when outcome = 'expired' then 1 / cast(page_size as double) else 0 end), 6
            ) as n_expired
        from
            {{ annotation_quality.in_own_period_and_all("(select *, seconds >= 0 and outcome != 'expired' as is_timed from paged)") }}
            as both_periods
        group by scope_key, worker_key
    ),

    peers as (
        select
            period_key,
            median(seconds_per_task) as usual_seconds,
            median(n_expired / n_pages) as usual_expired
        from workers
        group by period_key
    )

select
    period_key,
    worker_key,
    seconds_per_task,
    case
        when n_timed > 0 then n_timed >= {{ min_timed_tasks }} and seconds_per_task < usual_seconds / 3
    end as is_too_fast,
    n_expired >= {{ min_expired_pages }}
    and {{ annotation_quality.wilson('(n_expired / n_pages)', 'n_pages', -2.33) }}
    > greatest(0.1, 2 * usual_expired) as is_often_overdue
from workers
inner join peers using (period_key)
