-- One row per row of aq_annotations and question that it answers, in our columns and types.
-- `fault` describes a value that cannot be read. Later models read it through the macro `rows`.
-- depends_on: {{ ref('stg_aq__settings') }}
-- A Parquet file is read where it is, which is quicker than a copy. Any other input is read once.
{% set aq = annotation_quality %}
{% set is_view = (aq.input_name('aq_annotations') or '').endswith('.parquet') and not aq.gathers_rows() %}
{{ config(materialized=aq.internal('view' if is_view else 'table')) }}

{% set statuses = {
    'submitted': ['approved', 'accepted', 'submitted', 'completed', 'complete', 'done', 'pending'],
    'rejected': ['rejected', 'declined', 'tainted'], 'expired': ['expired', 'overdue', 'timed out', 'timed_out'],
    'skipped': ['skipped', 'cancelled', 'canceled', 'returned', 'abandoned'], 'unfinished': ['active', 'draft', 'in progress', 'in_progress'],
    'expert_label': ['expert'], 'training': ['training'], 'corrected': ['corrected'], 'unscored_control': ['unscored control'],
    'duplicate': ['copy in a review'],
} %}
with
    mapped as {{ aq.computed_once() }} (
        {% for table in aq.input_tables('aq_annotations') %}
            {{ aq.mapped_annotations(table, aq.setting('aq_columns')) }} {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    typed as (
        select
            *,
            lower({{ aq.column_name('sample') }}) as sampling,
            {{ aq.as_number('round') }} as round_number,
            {{ aq.as_seconds('duration_seconds') }} as stated_seconds,
            case
                coalesce(lower(status), 'submitted')
                {% for meaning, words in statuses.items() %}
                    {% for word in words %} when '{{ word }}' then '{{ meaning }}' {% endfor %}
                {% endfor %}
            end as known_status
        from mapped
        {% if aq.is_long_form() %} where coalesce(question, task_id, worker_id) is not null {% endif %}
    )

select
    layout,
    doubt,
    case
        when task_content is not null
        then
            {{ aq.fingerprint("replace(replace(replace(task_content, ' ', ''), chr(10), ''), chr(13), '')") }}
    end as task_content,
    case when label is null then silence end as silence,
    1 as n_rows,
    coalesce(project, 'default') as project,
    question,
    {% for name in aq.carried_columns() %} {{ name }}, {% endfor %} task_id,
    task_text,
    worker_id,
    {{ aq.or_blank('label', 'question') }} as label,
    coalesce(control_label, '') as control_label,
    coalesce(batch, '') as batch,
    -- Answers to the relabel queue are more first-round votes, however late they come.
    case
        when sampling = 'targeted'
        then 1
        else case when abs(round_number) < 1e9 then cast(round_number as integer) end
    end as round,
    coalesce(sampling = 'targeted', false) as is_targeted,
    coalesce(sampling = 'balanced', false) as is_balanced,
    coalesce(sampling = 'targeted' and round_number > 1, false) as is_round_overruled,
    coalesce(lower(worker_kind) = 'model', false) as is_model,
    assignment_id,
    started_at,
    coalesce(submitted_at, started_at) as answered_at,
    coalesce(
        stated_seconds, {{ aq.epoch_seconds('submitted_at') }} - {{ aq.epoch_seconds('started_at') }}
    ) as seconds,
    case
        when known_status != 'submitted'
        then known_status
        when task_id is null or worker_id is null
        then 'missing_id'
    end as set_aside_as,
    known_status = 'expert_label' as is_expert,
    -- NULL for work that no reviewer has seen.
    case
        when lower(worker_kind) = 'model'
        then null
        when lower(status) in ('approved', 'accepted')
        then true
        when known_status in ('rejected', 'corrected')
        then false
    end as is_approved,
    case when known_status is null then status end as unknown_status,
    case
        -- A row of units or a footnote is only counted.
        when task_id is null and worker_id is null
        then null
        when question is null
        then
            file
            || ': a row of task "'
            || coalesce(task_id, '')
            || '" names no question. Fill it in, or remove the row.'
        {% for name in ['started_at', 'submitted_at'] %}
            when written_{{ name }} is not null and {{ name }} is null
            then
                file
                || ': the column for {{ name }} holds "'
                || written_{{ name }}
                || '", which is not a time. Write it as 2026-01-31 09:30:00, or leave the column out by mapping {{ name }} to null in aq_columns.'
        {% endfor %}
        when
            {{ aq.cannot_compose(aq.joined_texts(' ', ['project', 'task_id', 'worker_id', 'label', 'control_label', 'batch'])) }}
        then
            file
            || ': an id or a label of task "'
            || coalesce(task_id, '')
            || '" has accents as separate characters, which this engine cannot match. Convert the text to Unicode NFC.'
        when lower(worker_kind) not in ('human', 'model')
        then file || ': worker_kind holds "' || worker_kind || '". Write human or model.'
        when
            round is not null
            and not coalesce(
                round_number between 1 and {{ aq.limits().max_round }} and round_number = floor(round_number),
                false
            )
        then file || ': round holds "' || round || '". Number the rounds 1, 2, 3 and so on.'
        when duration_seconds is not null and stated_seconds is null
        then file || ': duration_seconds holds "' || duration_seconds || '". Give a number of seconds.'
    end as fault
from typed
