-- One row per question and task id, with the integer key that stands for it in the large tables. The tasks
-- of one `prompt` show several systems or pairs.
{% set aq = annotation_quality %}
{% set nothing, has_pairs = aq.as_string('null'), aq.uses_kind('pairwise') %}
{% set id = 'coalesce(written_task_id, task_id)' if has_pairs else 'task_id' %}

select
    {{ aq.row_key() }} as task_key,
    {% if aq.has_systems() or aq.uses_kinds('is_ranked', true) %}
        coalesce(substr({{ id }}, 1, length({{ id }}) - length(system_id) - 1), {{ id }}) as prompt,
    {% endif %}
    *
from
    (
        select
            project,
            question,
            task_id,
            min(task_text) as task_text,
            {{ 'min(system_id)' if aq.has_systems() else nothing }} as system_id,
            {{ 'min(batch) as batch,' if aq.has_batches_in_periods() }}
            {% if has_pairs %}
                min(left_item) as left_item,
                min(right_item) as right_item,
                min(written_task_id) as written_task_id,
                {{ aq.any_true() }} (is_swapped and not is_model) as has_both_orders,
                {{ aq.any_true() }} (is_by_side) as is_by_side
            {% else %} {{ nothing }} as left_item, {{ nothing }} as right_item
            {% endif %}
        from {{ aq.rows() }}
        group by project, question, task_id
        -- As a filter on the rows, this would clean each id a second time.
        having count(task_id) > 0
    ) as ids
