-- One row per project, question of spans, task and span of its first round.
-- depends_on: {{ ref('stg_aq__problems') }}
{% set types = {'task_key': 'bigint', 'round': 'integer', 'span_start': 'integer', 'span_end': 'integer', 'label_key': 'integer',
    'n_votes': 'integer', 'probability': 'double', 'is_best': 'boolean'} %}

select
    tasks.project,
    tasks.question,
    tasks.task_id,
    spans.span_start,
    spans.span_end,
    labels.label,
    spans.n_votes,
    spans.probability,
    spans.is_best
from {{ annotation_quality.rows_of_kind('spans', 'int_aq__span_fit', types) }} as spans
inner join {{ ref('stg_aq__tasks') }} as tasks on spans.task_key = tasks.task_key
inner join {{ ref('int_aq__labels') }} as labels on spans.label_key = labels.label_key
where spans.round = 1 and (spans.n_votes > 0 or spans.is_best)
