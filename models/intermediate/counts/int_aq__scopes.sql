-- One row per scope: every whole project, each period that has a first-round task or a control answer, and
-- each value of a slice.
{% set aq = annotation_quality %}
{% set as_of, slices = "cast('%s' as date)" % aq.setting('aq_as_of'), aq.slice_columns() %}
with
    by_people as (
        select
            question_key,
            period_key,
            count(*) as n_tasks,
            sum(n_votes) as n_votes,
            sum(cast(n_votes as bigint) * (n_votes - 1)) / 2 as n_vote_pairs,
            0 as n_control
        from {{ ref('int_aq__verdicts') }}
        where round = 1
        group by question_key, period_key
        union all
        select question_key, period_key, 0, 0, 0, 0
        from {{ ref('stg_aq__votes') }}
        where round = 0
        union all
        select question_key, period_key, 0, 0, 0, count(*)
        from {{ aq.control_answers() }} as answers
        group by question_key, period_key
    ),
    -- A question that only models have answered takes their periods.
    activity as (
        select *
        from by_people
        union all
        select distinct question_key, period_key, 0, 0, 0, 0
        from {{ ref('stg_aq__answers') }}
        where outcome = 'model_vote' and question_key not in (select question_key from by_people)
    ),
    totals as (
        select
            scope_key,
            sum(n_tasks) as n_tasks,
            sum(n_votes) as n_votes,
            sum(n_vote_pairs) as n_vote_pairs,
            sum(n_control) as n_control
        from {{ aq.in_scopes('activity') }} as scoped
        group by scope_key
    ),
    -- A vote dated after today says nothing of whether labels still arrive.
    last_votes as (
        select
            question_key,
            period_key,
            max(answered_at) as last_at,
            max(case when cast(answered_at as date) <= {{ as_of }} + 1 then answered_at end) as last_past_at
        from {{ ref('stg_aq__votes') }}
        where round > 0
        group by question_key, period_key
    ),
    newest as (
        select scope_key, max(last_at) as data_through, coalesce(max(last_past_at), max(last_at)) as newest_at
        from {{ aq.in_scopes('last_votes') }} as scoped
        group by scope_key
    ),
    controls as (
        select
            scope_key,
            count(*) as n_controls
            {% for flag in ['suspect', 'too_easy', 'overexposed'] %}
                , count(case when is_{{ flag }} then 1 end) as n_{{ flag }}
            {% endfor %}
        from
            (
                select distinct scope_key, task_key from {{ aq.in_scopes(aq.control_answers()) }} as scoped
            ) as met
        inner join {{ ref('int_aq__control_health') }} as health on met.task_key = health.task_key
        group by scope_key
    ),
    classes as (
        select question_key, max(n_classes) as n_classes, max(scale_rank) as n_ranks
        from {{ ref('int_aq__labels') }}
        group by question_key
    ),
    listed as (
        select distinct
            period_key as scope_key,
            question_key,
            period,
            period_start,
            period_end,
            is_in_series,
            {{ aq.as_string('null') }} as slice,
            {{ aq.as_string('null') }} as slice_value,
            cast(null as bigint) as n_slice_votes
        from {{ ref('stg_aq__calendar') }}
        where period_key in (select scope_key from totals)
        union all
        select question_key, question_key, 'all', null, null, false, null, null, null
        from {{ aq.questions() }} as questions
        {% if slices %}
            union all
            select scope_key, question_key, 'all', null, null, false, slice, slice_value, sum(n_votes)
            from {{ ref('stg_aq__slice_members') }} as members
            left join
                (
                    select slice_key, count(*) as n_votes
                    from {{ ref('stg_aq__votes') }}
                    where round = 1
                    group by slice_key
                ) as votes
                on members.slice_key = votes.slice_key
            group by scope_key, question_key, slice, slice_value
        {% endif %}
    ),
    -- Batches have no end: each counts as complete.
    placed as (
        select
            *,
            scope_key = question_key as is_whole_project,
            max(case when is_in_series then scope_key end) over (partition by question_key) as last_key,
            max(
                case when is_in_series and coalesce(period_end <= {{ as_of }}, true) then scope_key end
            ) over (partition by question_key) as complete_key
        from listed
    )
select
    scope_key,
    question_key,
    is_whole_project,
    project,
    question,
    kind,
    is_choice,
    kind = 'choice' and coalesce(n_ranks, 0) >= {{ aq.limits().min_scale_points }} as is_ordered,
    coalesce(n_classes, 0) as n_classes,
    period,
    period_start,
    cast(
        case
            when is_in_series
            then row_number() over (partition by question_key, is_in_series order by scope_key)
        end as integer
    ) as period_number,
    is_in_series and scope_key >= coalesce(complete_key, 0) as is_recent,
    is_in_series and scope_key = coalesce(complete_key, last_key) as is_latest,
    -- The last batch may still be open too.
    is_in_series
    and (
        scope_key > coalesce(complete_key, 0) or (period_end is null and scope_key = last_key)
    ) as may_be_open,
    {{ 'scope_key = coalesce(complete_key, question_key)' if aq.setting('aq_gate_period') == 'latest' else 'is_whole_project' }}
    as is_tested,
    slice,
    slice_value,
    cast(coalesce(n_votes, n_slice_votes, 0) as bigint) as n_votes,
    {% for name in ['n_tasks', 'n_vote_pairs', 'n_control', 'n_controls', 'n_suspect', 'n_too_easy', 'n_overexposed'] %}
        cast(coalesce({{ name }}, 0) as bigint) as {{ name }},
    {% endfor %}
    data_through,
    {{ aq.epoch_seconds('newest_at') }} as newest_second,
    read_at
from placed
inner join {{ aq.questions() }} as questions using (question_key)
left join classes using (question_key)
left join totals using (scope_key)
left join newest using (scope_key)
left join controls using (scope_key)
cross join {{ ref('stg_aq__settings') }} as settings
