-- One row per scope and worker of a project with timed or expired work: whether they are too fast, or
-- often overdue.
{% set limits = annotation_quality.limits() %}
with
    work as (
        -- Like its verdict, a vote belongs to its task's period.
        select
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
            and outcomes.question_key in (
                select distinct question_key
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
            scope_key,
            worker_key,
            count(case when is_timed then 1 end) as n_timed,
            {{ annotation_quality.median('case when is_timed then seconds / page_size end') }}
            as seconds_per_task,
            {{ annotation_quality.round_to('sum(page_share)', 6) }} as n_pages,
            {{ annotation_quality.round_to("sum(case when outcome = 'expired' then page_share else 0 end)", 6) }}
            as n_expired
        from
            {{ annotation_quality.in_scopes("(select *, " ~ annotation_quality.ratio(1, 'page_size') ~ " as page_share, seconds >= 0 and outcome != 'expired' as is_timed from paged)") }}
            as scoped
        group by scope_key, worker_key
    ),

    peers as (
        select
            scope_key,
            {{ annotation_quality.median('seconds_per_task') }} as usual_seconds,
            {{ annotation_quality.median('n_expired / n_pages') }} as usual_expired
        from workers
        group by scope_key
    )

select
    scope_key,
    worker_key,
    seconds_per_task,
    case
        when n_timed > 0
        then
            n_timed >= {{ limits.fast_min_tasks }}
            and seconds_per_task < usual_seconds / {{ limits.fast_speed_ratio }}
    end as is_too_fast,
    n_expired >= {{ limits.overdue_min_pages }}
    and {{ annotation_quality.wilson('(n_expired / n_pages)', 'n_pages', -limits.overdue_z) }} > greatest(
        {{ limits.overdue_min_share }}, {{ limits.overdue_peer_ratio }} * usual_expired
    ) as is_often_overdue
from workers
inner join peers using (scope_key)
