-- One row per project, question, queue and task to send out.
select
    tasks.project,
    queued.queue,
    tasks.task_id,
    queued.rank,
    coalesce(graded.verdict, labels.label) as verdict,
    queued.reason,
    queued.sampling as {{ annotation_quality.column_name('sample') }},
    workers.worker_id as reviewed_worker_id,
    tasks.task_text,
    tasks.question,
    queued.questions,
    tasks.left_item,
    tasks.right_item
from {{ ref('int_aq__queued_tasks') }} as queued
inner join {{ ref('stg_aq__tasks') }} as tasks on queued.task_key = tasks.task_key
inner join {{ ref('int_aq__labels') }} as labels on queued.verdict_key = labels.label_key
left join {{ ref('stg_aq__workers') }} as workers on queued.worker_key = workers.worker_key
left join
    {{ annotation_quality.graded_rows('tasks') }} as graded
    on queued.task_key = graded.task_key
    and 1 = graded.round
{% if annotation_quality.uses_kind('pairwise') %}
    union all
    select
        project,
        'comparison',
        task_id,
        rank,
        labels.label,
        reason,
        'targeted',
        null,
        task_text,
        question,
        question,
        left_item,
        right_item
    from {{ ref('int_aq__open_pairs') }} as pairs
    left join {{ ref('int_aq__labels') }} as labels on pairs.verdict_key = labels.label_key
{% endif %}
