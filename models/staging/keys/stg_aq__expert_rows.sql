-- One row per expert label and task that it applies to. `task_key` is NULL when there is none.
{% set aq = annotation_quality %}
{% set has_pairs = aq.uses_kind('pairwise') %}
{% set pair = ', left_item, right_item' if has_pairs else '' %}
{% set keys = 'task_id, project, question, expert_id, ' ~ aq.column_name('sample') ~ pair %}

with
    written as (
        {{ aq.optional_input('aq_expert_labels', ['task_id', 'label'], ['project', 'question', 'sample', 'expert_id']) }}
    ),

    {% if aq.uses_kind('spans') %}
        -- Where the table names no question, there is only one.
        checked as (
            select *, {{ aq.is_span_row('coalesce(question, only_question)') }} as is_span_row
            from written
            cross join (select min(question) as only_question from {{ aq.questions() }} as questions) as asked
        ),
    {% endif %}

    given as (
        {% if aq.uses_kind('spans') %}
            select {{ keys }}, {{ aq.listed_spans() }} as label
            from checked
            where is_span_row
            group by {{ keys }}
            union all
            select {{ keys }}, label
            from checked
            where not is_span_row
        {% else %}select {{ keys }}, label from written
        {% endif %}
        union all
        select
            task_id, project, question, worker_id, case when is_targeted then 'targeted' end {{ pair }}, label
        from {{ ref('stg_aq__rows') }}
        where is_expert
    ),

    names as (
        select *, task_id as name
        from {{ ref('stg_aq__tasks') }}
        {% if has_pairs %}
            union all
            select *, written_task_id
            from {{ ref('stg_aq__tasks') }}
            where written_task_id != task_id
        {% endif %}
    )

select
    tasks.project,
    tasks.question,
    tasks.task_key,
    given.project as written_project,
    given.question as written_question,
    given.task_id,
    given.expert_id,
    {% set label = aq.or_blank('given.label', 'tasks.question') %}
    {% if has_pairs %}
        {% set side = aq.chosen_side(label, 'coalesce(given.left_item, tasks.left_item)', 'coalesce(given.right_item, tasks.right_item)') %}
        case
            when {{ aq.kind_of('tasks.question') }} = 'pairwise'
            then {{ aq.turned(side, 'given.left_item != tasks.left_item') }}
            else {{ label }}
        end as label,
        tasks.has_both_orders
        and given.left_item is null
        and {{ aq.spelt_side('given.label') }} in ('left', 'right') as is_order_unknown,
    {% else %} {{ label }} as label,
    {% endif %}
    coalesce(lower(given.{{ aq.column_name('sample') }}), 'random') as sampling
from given
left join
    names as tasks
    on given.task_id = tasks.name
    and coalesce(given.project, tasks.project) = tasks.project
    and coalesce(given.question, tasks.question) = tasks.question
    {% if has_pairs %}
        and coalesce(
            {{ aq.pair_name('given.left_item', 'given.right_item') }}
            = {{ aq.pair_name('tasks.left_item', 'tasks.right_item') }},
            tasks.name = tasks.task_id
        )
    {% endif %}
-- A wide table leaves a question blank where it was not asked.
where given.label is not null or tasks.task_key is not null or given.question is null
