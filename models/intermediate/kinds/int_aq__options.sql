-- One row per option and set that ticks it. `set_key` is NULL for an option that is in no set.
{{ config(enabled=annotation_quality.uses_kind('multi_select')) }}

select options.question_key, options.label_key, options.label, sets.set_key
from {{ ref('int_aq__labels') }} as options
left join {{ annotation_quality.set_options() }} as sets on options.label_key = sets.label_key
where options.kind = 'multi_select' and options.is_class
union all
-- A question on which nothing was ever ticked gets an option that stands for none.
select question_key, 0, '(none)', null
from {{ ref('int_aq__labels') }}
where kind = 'multi_select' and n_classes = 0
