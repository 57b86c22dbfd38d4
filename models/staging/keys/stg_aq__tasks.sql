-- One row per question and task id, with the integer key that stands for it in the large tables.
select {{ annotation_quality.row_key() }} as task_key, *
from
    (
        select
            project,
            question,
            task_id,
            min(task_text) as task_text,
            min(task_content) as task_content,
            {% if annotation_quality.uses_kind('pairwise') %}
                min(left_item) as left_item,
                min(right_item) as right_item,
                min(written_task_id) as written_task_id,
                {{ annotation_quality.any_true() }} (is_swapped and not is_model) as has_both_orders
            {% else %}
                {{ annotation_quality.as_string('null') }} as left_item,
                {{ annotation_quality.as_string('null') }} as right_item
            {% endif %}
        from {{ ref('stg_aq__rows') }}
        where task_id is not null
        group by project, question, task_id
    ) as ids
