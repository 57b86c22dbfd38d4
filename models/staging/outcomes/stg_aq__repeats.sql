-- The answers of workers who met a task more than once in a round, with their final outcome. A worker's
-- latest vote counts, and their first answer to a control. These rows are few, so only they go through the
-- windows. A model's repeats are runs, and all count.
{% set turn = 'task_key, worker_key, round, outcome' %}
with
    {% set is_used = "outcome in ('vote', 'control')" %}
    repeated_pairs as (
        select task_key, worker_key
        from {{ ref('stg_aq__answers') }}
        where {{ is_used }}
        group by task_key, worker_key
        having count(*) > 1
    ),

    ordered as (
        select
            answers.*,
            -- Higher is preferred. Batches order the rows only when none has a time.
            case when answers.outcome = 'control' then -1 else 1 end * case
                when count(answered_at) over (partition by {{ turn }}) > 0
                then {{ annotation_quality.epoch_seconds('answered_at') }}
                when calendar.is_in_series
                then period_key
            end as precedence,
            row_number() over (
                partition by {{ turn }}, label_key, control_key, answered_at, period_key, page_key, seconds
                order by is_approved nulls last, is_picked, slice_key, n_rows
            )
            > 1 as is_duplicate
        from (select * from {{ ref('stg_aq__answers') }} where {{ is_used }}) as answers
        inner join repeated_pairs using (task_key, worker_key)
        inner join
            (select distinct period_key, is_in_series from {{ ref('stg_aq__calendar') }}) as calendar using (
                period_key
            )
    ),

    contenders as (
        select *, coalesce(precedence = max(precedence) over (partition by {{ turn }}), true) as is_contender
        from ordered
    ),

    judged as (
        select
            *,
            min(label_key) over (partition by {{ turn }}, is_contender)
            != max(label_key) over (partition by {{ turn }}, is_contender)
            or min(coalesce(control_key, 0)) over (partition by {{ turn }}, is_contender)
            != max(coalesce(control_key, 0)) over (partition by {{ turn }}, is_contender) as is_disputed,
            row_number() over (
                partition by {{ turn }}, is_contender
                order by
                    is_duplicate,
                    precedence nulls last,
                    period_key,
                    seconds nulls last,
                    page_key nulls last,
                    is_approved nulls last,
                    is_picked,
                    slice_key,
                    n_rows
            ) as place
        from contenders
    )

select
    {{ annotation_quality.answer_keys() }},
    round,
    case
        when is_duplicate
        then 'duplicate'
        when is_contender and is_disputed
        then 'conflicting'
        when is_contender and place = 1
        then outcome
        when outcome = 'control'
        then 'control_repeat'
        else 'superseded'
    end as outcome
from judged
