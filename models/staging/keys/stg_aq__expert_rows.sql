-- One row per expert label and task that it applies to. `task_key` is NULL when there is none.
with
    given as (
        {{ annotation_quality.optional_input('aq_expert_labels', ['task_id', 'label'], ['project', 'question', 'sample']) }}
        union all
        select task_id, label, project, question, case when is_targeted then 'targeted' end
        from {{ ref('stg_aq__rows') }}
        where is_expert
    )

select
    tasks.project,
    tasks.question,
    tasks.task_key,
    given.project as written_project,
    given.question as written_question,
    given.task_id,
    {{ annotation_quality.or_blank('given.label', 'tasks.question') }} as label,
    coalesce(lower(given.{{ annotation_quality.column_name('sample') }}), 'random') as sampling
from given
left join
    {{ ref('stg_aq__tasks') }} as tasks
    on given.task_id = tasks.task_id
    and coalesce(given.project, tasks.project) = tasks.project
    and coalesce(given.question, tasks.question) = tasks.question
-- A wide table leaves a question blank where it was not asked.
where given.label is not null or tasks.task_key is not null or given.question is null
