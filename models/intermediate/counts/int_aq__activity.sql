-- One row per scope and worker with timed, expired or reviewed work: how fast it went, and how much of it
-- was accepted.
{% set aq = annotation_quality %}
with
    -- Like its verdict, a vote belongs to its task's period.
    work as (
        select
            outcomes.question_key,
            coalesce(verdicts.period_key, outcomes.period_key) as period_key,
            worker_key,
            page_key,
            answered_at,
            seconds,
            outcome
        from {{ ref('stg_aq__outcomes') }} as outcomes
        left join
            {{ ref('int_aq__verdicts') }} as verdicts
            on outcomes.task_key = verdicts.task_key
            and verdicts.round = 1
            and outcome = 'vote'
            and outcomes.round = 1
        where
            outcome in (
                {{ "'vote', 'control', 'control_repeat', 'superseded', 'no_label', 'undeclared_label', 'rejected', 'expired'" }}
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
            seconds >= 0 and outcome != 'expired' as is_timed,
            case
                when page_key is null
                then 1
                else count(*) over (partition by worker_key, page_key, answered_at, seconds)
            end as page_size
        from work
    ),
    pace as (
        select
            scope_key,
            worker_key,
            count(case when is_timed then 1 end) as n_timed,
            {{ aq.median('case when is_timed then seconds / page_size end') }} as seconds_per_task,
            {{ aq.round_to('sum(%s)' % aq.ratio(1, 'page_size'), 6) }} as n_pages,
            {{ aq.round_to("sum(case when outcome = 'expired' then %s else 0 end)" % aq.ratio(1, 'page_size'), 6) }}
            as n_expired
        from {{ aq.in_scopes('paged') }} as scoped
        where worker_key is not null
        group by scope_key, worker_key
    ),
    pages as (
        select
            question_key,
            period_key,
            worker_key,
            page_key,
            count(*) as n,
            count(case when is_approved then 1 end) as n_approved
        from {{ ref('stg_aq__outcomes') }}
        where is_approved is not null and worker_key is not null and outcome != 'duplicate'
        group by question_key, period_key, worker_key, page_key
    ),
    -- A page is accepted or rejected whole, so it is one decision.
    reviews as (
        select
            scope_key,
            worker_key,
            cast(sum(n) as bigint) as n_reviewed,
            cast(sum(n_approved) as bigint) as n_approved,
            cast(sum(case when page_key is null then n else 1 end) as bigint) as n_decisions
        from {{ aq.in_scopes('pages') }} as scoped
        group by scope_key, worker_key
    )
select *
from pace
full join reviews using (scope_key, worker_key)
