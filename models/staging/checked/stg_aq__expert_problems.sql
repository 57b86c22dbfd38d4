-- What can be wrong with the expert labels.
{% set limits = annotation_quality.limits() %}

with
    -- A label that names no known project may have been meant for any.
    unmatched as (
        select questions.project, questions.question, count(*) as n_rows, min(experts.task_id) as task_id
        from {{ ref('stg_aq__expert_rows') }} as experts
        left join
            (select distinct project from {{ ref('stg_aq__questions') }}) as named
            on experts.written_project = named.project
        left join
            (select distinct question from {{ ref('stg_aq__questions') }}) as asked
            on experts.written_question = asked.question
        inner join
            {{ ref('stg_aq__questions') }} as questions
            on coalesce(named.project, questions.project) = questions.project
            and coalesce(asked.question, questions.question) = questions.question
        where experts.task_key is null
        group by questions.project, questions.question
    ),

    matched as (
        select project, question, count(*) as n_rows
        from {{ ref('stg_aq__expert_rows') }}
        where task_key is not null
        group by project, question
    )

select
    unmatched.project as project,
    unmatched.question as question,
    'unmatched_expert_labels' as code,
    case
        when
            unmatched.n_rows
            > {{ limits.max_foreign_share }} * (unmatched.n_rows + coalesce(matched.n_rows, 0))
        then 'doubt'
        else 'warning'
    end as severity,
    unmatched.n_rows as n_rows,
    unmatched.n_rows
    || ' expert labels match no task, such as "'
    || coalesce(task_id, '')
    || '". Spell their task_id, project and question in aq_expert_labels as aq_annotations does.' as message
from unmatched
left join matched on unmatched.project = matched.project and unmatched.question = matched.question
union all
select
    null,
    null,
    'unknown_sample',
    'error',
    count(*),
    'aq_expert_labels: sample holds "' || sampling || '". Write random or targeted.'
from {{ ref('stg_aq__expert_rows') }}
where sampling not in ('random', 'targeted')
group by sampling
union all
select
    project,
    question,
    'conflicting_expert_labels',
    'warning',
    count(*),
    'Expert labels conflict on '
    || count(*)
    || ' tasks, such as "'
    || min(task_id)
    || '", and are set aside. Keep one per task.'
from {{ ref('stg_aq__expert_labels') }} as experts
inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
where label_key is null
group by project, question
union all
select
    project,
    question,
    'audit_not_random',
    'doubt',
    n_audited,
    'The '
    || n_audited
    || ' audited tasks have '
    || difference
    || ' than the others, so they do not look like a random sample. '
    || 'They may come from the relabel queue, or be gold tasks that everyone was served. '
    || case
        when is_random
        then 'They are scored because aq_accept_warnings says so.'
        else
            'They fix labels, but measure no accuracy. Give them sample "targeted" or make them controls, and audit the expert_audit queue. '
            || 'In the JSON of Label Studio, aq_columns: {control_label: ground_truth.<question>} makes them controls.'
    end
from {{ ref('stg_aq__audit_checks') }} as checks
inner join {{ ref('stg_aq__questions') }} as questions using (question_key)
where difference is not null
union all
select
    project,
    question,
    'relabelled_beside_audit',
    'hint',
    count(*),
    'Project "'
    || project
    || '" has answers to the relabel queue, which skips audited tasks. '
    || 'So the audit may not show what relabelling gained.'
from {{ ref('stg_aq__targeted_votes') }} as targeted
inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
where project in (select project from {{ ref('stg_aq__expert_rows') }} where sampling = 'random')
group by project, question
