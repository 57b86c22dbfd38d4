-- The same with one row per answer, which stands for `n_rows`. A set may take several rows or none, and a
-- pair may be shown either way round.
{% set aq = annotation_quality %}
{{ config(enabled=aq.gathers_rows()) }}
{% set columns = [
    'layout', 'doubt', 'task_content', 'project', 'question', 'task_id', 'task_text', 'worker_id', 'label', 'control_label', 'batch', 'round', 'is_targeted', 'is_balanced',
    'is_round_overruled', 'is_model', 'assignment_id', 'started_at', 'answered_at', 'seconds', 'set_aside_as', 'is_expert', 'is_approved',
    'unknown_status', 'fault', 'n_rows',
] + aq.carried_columns() %}
{% set rows, kind = ref('stg_aq__rows'), aq.kind_of('question') %}
{% set unpaired = '%s as written_task_id, false as is_swapped, cast(null as integer) as shown_side, false as is_by_side' % aq.as_string('null') %}

select {{ columns | join(', ') }}, false as is_gathered, {{ unpaired }}
from {{ rows }}
where {{ kind }} != 'pairwise' and not {{ aq.kind_has('is_set', kind) }}
{% if aq.asks_kinds('is_set') %}
    union all
    select *, {{ unpaired }}
    from ({{ aq.gathered_sets(rows, columns) }}) as sets
{% endif %}
{% if aq.asks_kind('pairwise') %}
    union all
    select *
    from ({{ aq.oriented_pairs(rows, columns) }}) as pairs
{% endif %}
