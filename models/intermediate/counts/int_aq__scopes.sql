-- One row per scope that is reported: every whole project, and each period that has a first-round task or a
-- control answer.
-- depends_on: {{ ref('stg_aq__problems') }}
with
    by_people as (
        select period_key, count(*) as n_tasks, sum(n_votes) as n_votes, 0 as n_control
        from {{ ref('int_aq__verdicts') }}
        where round = 1
        group by period_key
        union all
        select period_key, 0, 0, 0
        from {{ ref('stg_aq__prereview_votes') }}
        union all
        select period_key, 0, 0, count(*)
        from {{ ref('stg_aq__control_answers') }}
        group by period_key
    ),

    -- A question that only models have answered takes their periods.
    activity as (
        select *
        from by_people
        union all
        select distinct period_key, 0, 0, 0
        from {{ ref('stg_aq__answers') }}
        where
            outcome = 'model_vote'
            and question_key not in (
                select question_key
                from {{ ref('stg_aq__scope_members') }} as members
                inner join by_people using (period_key)
            )
    ),

    totals as (
        select scope_key, sum(n_tasks) as n_tasks, sum(n_votes) as n_votes, sum(n_control) as n_control
        from {{ annotation_quality.in_scopes('activity') }} as scoped
        group by scope_key
    ),

    last_votes as (
        select
            period_key,
            max(answered_at) as answered_at,
            max(
                case
                    when
                        cast(answered_at as date)
                        <= cast('{{ annotation_quality.setting("aq_as_of") }}' as date) + 1
                    then answered_at
                end
            ) as last_past_vote
        from {{ ref('stg_aq__votes') }}
        group by period_key
    ),

    newest as (
        select scope_key, max(answered_at) as data_through, max(last_past_vote) as last_past_vote
        from {{ annotation_quality.in_scopes('last_votes') }} as scoped
        group by scope_key
    ),

    reported as (
        select
            scopes.scope_key,
            scopes.question_key,
            scopes.is_whole_project,
            periods.period_key,
            periods.period,
            periods.period_start,
            periods.period_end,
            max(case when periods.is_in_series then periods.period_key end) over (
                partition by scopes.question_key
            ) as last_key,
            coalesce(periods.is_in_series, false) as is_in_series,
            totals.n_tasks,
            totals.n_votes,
            totals.n_control,
            newest.data_through,
            newest.last_past_vote,
            -- Batches have no end: each counts as complete.
            max(
                case
                    when
                        periods.is_in_series
                        and coalesce(
                            periods.period_end
                            <= cast('{{ annotation_quality.setting("aq_as_of") }}' as date),
                            true
                        )
                    then periods.period_key
                end
            ) over (partition by scopes.question_key) as latest_complete_key
        from
            (
                select distinct scope_key, question_key, is_whole_project, own_period_key
                from {{ ref('stg_aq__scope_members') }}
            ) as scopes
        left join
            (
                select distinct period_key, period, period_start, period_end, is_in_series
                from {{ ref('stg_aq__calendar') }}
            ) as periods
            on scopes.own_period_key = periods.period_key
        left join totals on scopes.scope_key = totals.scope_key
        left join newest on scopes.scope_key = newest.scope_key
        where scopes.is_whole_project or totals.scope_key is not null
    )

select
    reported.scope_key,
    reported.question_key,
    is_whole_project,
    period_key,
    questions.project,
    questions.question,
    questions.kind,
    case
        when questions.is_pairwise
        then 'pairwise'
        when scales.question_key is not null
        then 'ordered'
        else questions.kind
    end as measured_as,
    case when is_whole_project then 'all' else period end as period,
    period_start,
    case
        when is_in_series
        then
            cast(
                row_number() over (
                    partition by reported.question_key, is_in_series order by period_key
                ) as integer
            )
    end as period_number,
    is_in_series and period_key >= coalesce(latest_complete_key, 0) as is_recent,
    coalesce(period_key = coalesce(latest_complete_key, last_key), false) as is_latest,
    -- The last batch may still be open too.
    is_in_series
    and (
        period_key > coalesce(latest_complete_key, 0) or (period_end is null and period_key = last_key)
    ) as may_be_open,
    {% if annotation_quality.setting('aq_gate_period') == 'latest' %}
        case
            when is_whole_project
            then latest_complete_key is null
            else coalesce(period_key = latest_complete_key, false)
        end
    {% else %} is_whole_project
    {% endif %} as is_tested,
    cast(coalesce(n_tasks, 0) as bigint) as n_tasks,
    cast(coalesce(n_votes, 0) as bigint) as n_votes,
    cast(coalesce(n_control, 0) as bigint) as n_control,
    data_through,
    last_past_vote,
    -- The reading that passed the checks, which the marts are stamped with.
    settings.input,
    settings.confidence,
    settings.read_at
from reported
cross join {{ ref('stg_aq__settings') }} as settings
inner join {{ ref('stg_aq__questions') }} as questions on reported.question_key = questions.question_key
left join
    (
        select distinct question_key
        from {{ ref('int_aq__labels') }}
        where scale_rank >= {{ annotation_quality.limits().min_scale_points }}
    ) as scales
    on reported.question_key = scales.question_key
