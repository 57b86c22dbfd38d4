-- Labels that only one side uses, which are usually another spelling of a label that the others use.
{% set limits = annotation_quality.limits() %}

with
    labels as (
        select distinct label_key, project, question, label, is_declared
        from {{ ref('stg_aq__label_matches') }}
        where label_key is not null and kind != 'rating'
    ),

    answers as (
        select question_key, worker_key, label_key, control_key, count(*) as n
        from {{ ref('stg_aq__answers') }}
        where outcome in ('vote', 'control')
        group by question_key, worker_key, label_key, control_key
    ),

    uses as (
        select
            label_key,
            worker_key,
            sum(n) as n,
            sum(sum(n)) over (partition by worker_key) as n_by_worker,
            sum(sum(n)) over (partition by question_key) as n_by_all,
            count(*) over (partition by label_key) as n_workers
        from {{ annotation_quality.by_option('answers', 'question_key, worker_key, n') }} as given
        group by question_key, label_key, worker_key
    ),

    reference_labels as (
        select 'control' as side, control_key as label_key, sum(n) as n
        from answers
        where control_key is not null
        group by control_key
        union all
        select 'expert', label_key, count(*)
        from {{ ref('stg_aq__expert_labels') }}
        where label_key is not null
        group by label_key
    ),

    unused as (
        select
            labels.project,
            labels.question,
            side,
            sum(n) as n_rows,
            sum(case when given.label_key is null and not is_declared then n else 0 end) as n_unused,
            min(case when given.label_key is null and not is_declared then label end) as label
        from {{ annotation_quality.by_option('reference_labels', 'side, n') }} as reference_labels
        inner join labels on reference_labels.label_key = labels.label_key
        left join (select distinct label_key from uses) as given on labels.label_key = given.label_key
        -- Where only models have answered, no label is unused.
        where
            (labels.project, labels.question)
            in (select project, question from labels inner join uses using (label_key))
        group by labels.project, labels.question, side
    )

select
    labels.project as project,
    labels.question as question,
    'label_of_one_worker' as code,
    'doubt' as severity,
    sum(n) as n_rows,
    'Only one worker uses the label "'
    || min(labels.label)
    || '", and uses it often. They may spell a label their own way. '
    || 'Make the spellings equal or, if it is a class of its own, declare the classes in aq_labels.'
    as message
from uses
inner join labels on uses.label_key = labels.label_key
where
    n_workers = 1
    and not is_declared
    and n >= {{ limits.min_foreign_rows }}
    and n > {{ limits.max_foreign_share }} * n_by_worker
    and n_by_all - n_by_worker >= {{ limits.min_foreign_rows }}
group by labels.project, labels.question
union all
select
    project,
    question,
    'control_label_unused',
    'doubt',
    n_unused,
    'No worker ever gives the control label "'
    || label
    || '", so all answers to those controls count as wrong. '
    || 'If it means that the task is no control, list it in aq_missing_labels. Otherwise spell it as the answers do.'
from unused
where
    side = 'control'
    and n_unused >= {{ limits.min_foreign_rows }}
    and n_unused > {{ limits.max_foreign_share }} * n_rows
union all
select
    project,
    question,
    'expert_label_unused',
    'doubt',
    n_unused,
    'No worker ever gives the expert label "'
    || label
    || '", so all those tasks count as wrong. '
    || 'Spell it as the answers do or, if it is a class of its own, declare the classes in aq_labels.'
from unused
where
    side = 'expert'
    and n_unused >= {{ limits.min_foreign_rows }}
    and n_unused > {{ limits.max_foreign_share }} * n_rows
