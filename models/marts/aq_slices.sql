-- One row per project, question, slice value and headline metric. It is empty without aq_slices.
-- depends_on: {{ ref('stg_aq__problems') }}
{% set types = {
    'question_key': 'integer', 'slice': 'string', 'slice_value': 'string', 'comparison': 'string', 'metric': 'string', 'label_key': 'integer', 'value': 'double',
    'n': 'bigint', 'n_votes': 'bigint', 'ci_low': 'double', 'ci_high': 'double', 'difference': 'double', 'is_different': 'boolean',
} %}

select
    questions.project,
    questions.question,
    slices.slice,
    slices.slice_value,
    slices.comparison,
    slices.metric,
    labels.label,
    slices.value,
    slices.n,
    slices.n_votes,
    slices.ci_low,
    slices.ci_high,
    slices.difference,
    slices.is_different
from
    {{ ref('int_aq__slices') if annotation_quality.slice_columns() else '(' ~ annotation_quality.constant_rows(types, []) ~ ')' }}
    as slices
inner join {{ ref('stg_aq__questions') }} as questions on slices.question_key = questions.question_key
left join {{ ref('int_aq__labels') }} as labels on slices.label_key = labels.label_key
