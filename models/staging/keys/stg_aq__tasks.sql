-- One row per question and task id, with the integer key that stands for it in the large tables.
{% set aq = annotation_quality %}
select {{ aq.row_key() }} as task_key, *
from
    (
        select
            project,
            question,
            task_id,
            min(task_text) as task_text,
            {{ 'min(batch) as batch,' if aq.has_batches_in_periods() }}
            {% if aq.uses_kind('pairwise') %}
                min(left_item) as left_item,
                min(right_item) as right_item,
                min(written_task_id) as written_task_id,
                {{ aq.any_true() }} (is_swapped and not is_model) as has_both_orders,
                {{ aq.any_true() }} (is_by_side) as is_by_side
            {% else %} {{ aq.as_string('null') }} as left_item, {{ aq.as_string('null') }} as right_item
            {% endif %}
        from {{ aq.rows() }}
        group by project, question, task_id
        -- As a filter on the rows, this would clean each id a second time.
        having count(task_id) > 0
    ) as ids
