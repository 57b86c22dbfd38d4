-- One row per row of aq_annotations, as integer keys, with its outcome before repeats are looked at.
{% set slices = annotation_quality.slice_columns() %}
{% set gap_days = annotation_quality.setting('aq_round_gap_days') %}
with
    matches as {{ annotation_quality.answer_matches() }},

    -- What each written pair of label and control label means. Of several accepted labels, the one given is
    -- the reference.
    meanings as (
        select
            pairs.project,
            pairs.question,
            pairs.label,
            pairs.control_label,
            given.label_key,
            coalesce(
                min(case when accepted.label_key = given.label_key then accepted.label_key end),
                min(accepted.label_key)
            ) as control_key,
            coalesce(
                given.set_aside_as,
                max(case when accepted.set_aside_as = 'undeclared_label' then accepted.set_aside_as end)
            ) as set_aside_as
        from {{ ref('stg_aq__spellings') }} as pairs
        inner join
            matches as given
            on pairs.project = given.project
            and pairs.question = given.question
            and pairs.label = given.written
            and not given.is_control
        inner join
            matches as accepted
            on pairs.project = accepted.project
            and pairs.question = accepted.question
            and pairs.control_label = accepted.written
            and accepted.is_control
        group by
            pairs.project,
            pairs.question,
            pairs.label,
            pairs.control_label,
            given.label_key,
            given.set_aside_as
    ),

    keyed as (
        select
            calendar.question_key,
            calendar.period_key,
            {{ 'slices.slice_key' if slices else 'cast(null as integer)' }} as slice_key,
            tasks.task_key,
            workers.worker_key,
            meanings.label_key,
            meanings.control_key,
            -- Controls have no rounds.
            case when meanings.control_key is null then given.round else 1 end as stated_round,
            case when not calendar.is_stray then given.answered_at end as answered_at,
            given.is_approved,
            given.n_rows,
            given.seconds,
            -- Rows that were handed in together share a page.
            case
                when given.assignment_id is not null or given.started_at is not null
                then
                    {{ annotation_quality.fingerprint(annotation_quality.joined_texts('|', ['given.assignment_id', annotation_quality.as_string('given.started_at')])) }}
            end as page_key,
            coalesce(
                given.set_aside_as,
                meanings.set_aside_as,
                case
                    when given.is_model
                    then case when meanings.control_key is null then 'model_vote' else 'model_control' end
                    when meanings.control_key is null
                    then 'vote'
                    else 'control'
                end
            ) as outcome
        from {{ ref('stg_aq__rows') }} as given
        left join
            {{ ref('stg_aq__tasks') }} as tasks
            on given.project = tasks.project
            and given.question = tasks.question
            and given.task_id = tasks.task_id
        left join
            {{ ref('stg_aq__workers') }} as workers
            on given.project = workers.project
            and given.question = workers.question
            and given.worker_id = workers.worker_id
        left join
            meanings
            on given.project = meanings.project
            and given.question = meanings.question
            and given.label = meanings.label
            and given.control_label = meanings.control_label
        left join
            {{ ref('stg_aq__calendar') }} as calendar
            on given.project = calendar.project
            and given.question = calendar.question
            and given.batch = calendar.batch
            and cast(given.answered_at as date) is not distinct from calendar.day
        {% if slices %}
            left join
                {{ ref('stg_aq__slice_members') }} as slices on slices.slice_number = 1
                {% for column in ['project', 'question'] + slices | list %}
                    and given.{{ column }} = slices.{{ column }}
                {% endfor %}
        {% endif %}
    ),

    {% set votes_in_time = 'partition by task_key, outcome, stated_round order by answered_at nulls first' %}
    {% set now = annotation_quality.epoch_seconds('answered_at') %}
    gaps as (
        select
            *,
            {% if gap_days %} {{ now }} - lag({{ now }}) over ({{ votes_in_time }}) >= {{ gap_days * 86400 }}
            {% else %} false
            {% endif %} as starts_round
        from keyed
    )

select
    question_key,
    period_key,
    slice_key,
    task_key,
    worker_key,
    label_key,
    control_key,
    cast(
        coalesce(
            stated_round,
            {% if gap_days %} 1 + count(case when starts_round then 1 end) over ({{ votes_in_time }})
            {% else %} 1
            {% endif %}
        ) as integer
    ) as round,
    answered_at,
    seconds,
    page_key,
    is_approved,
    n_rows,
    outcome
from gaps
