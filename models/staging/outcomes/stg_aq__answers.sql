-- One row per row of aq_annotations, as integer keys, with its outcome before repeats are looked at.
{% set aq = annotation_quality %}
{% set slices, has_pairs = aq.slice_columns(), aq.uses_kind('pairwise') %}
{% set gap_days = aq.setting('aq_round_gap_days') %}
with
    meanings as {{ aq.meanings('answer') }},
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
            coalesce(given.is_targeted, false) as is_picked,
            given.n_rows,
            given.is_targeted and given.set_aside_as is null and not given.is_model as is_targeted,
            {% if has_pairs %}
                given.is_swapped,
                case
                    when
                        coalesce(given.set_aside_as, 'other_order') = 'other_order'
                        and coalesce(given.round, 1) = 1
                    then given.shown_side
                end as shown_side,
            {% endif %}
            given.seconds,
            -- Rows that were handed in together share a page.
            case
                when given.assignment_id is not null or given.started_at is not null
                then
                    {{ aq.fingerprint(aq.joined_texts('|', ['given.assignment_id', aq.as_string('given.started_at')])) }}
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
        from (select *, {{ aq.giver() }} as giver from {{ aq.rows() }}) as given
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
            and given.giver = meanings.giver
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
    {% set now = aq.epoch_seconds('answered_at') %}
    gaps as (
        select
            *,
            {% if gap_days %} {{ now }} - lag({{ now }}) over ({{ votes_in_time }}) >= {{ gap_days * 86400 }}
            {% else %} false
            {% endif %} as starts_round
        from keyed
    )

select
    {{ aq.answer_keys() }},
    cast(
        coalesce(
            stated_round,
            {% if gap_days %} 1 + count(case when starts_round then 1 end) over ({{ votes_in_time }})
            {% else %} 1
            {% endif %}
        ) as integer
    ) as round,
    is_targeted,
    {{ 'is_swapped, shown_side,' if has_pairs }}
    outcome
from gaps
