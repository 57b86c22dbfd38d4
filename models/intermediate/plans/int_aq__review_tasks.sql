-- One row per task to review for the sake of a worker who cannot be judged yet. Each worker gets a random
-- draw of their unchecked tasks, as many as they lack. `place` lets the workers take turns.
{% set limits = annotation_quality.limits() %}

with
    short_of_evidence as (
        select
            worker_key,
            greatest({{ limits.judge_min_answers }} - n_checked, {{ limits.review_min_tasks }}) as n_wanted
        from {{ ref('int_aq__worker_profiles') }} as profiles
        inner join {{ ref('int_aq__scopes') }} as scopes on profiles.scope_key = scopes.scope_key
        -- Someone who has hardly worked cannot be judged, however much of it is reviewed.
        where
            scopes.is_whole_project
            and action = 'needs_evidence'
            and profiles.n_votes + profiles.n_reviewed >= {{ limits.judge_min_answers }}
    ),

    drawn as (
        select
            answers.task_key,
            answers.worker_key,
            workers.n_wanted,
            row_number() over (
                partition by answers.worker_key order by md5(tasks.task_id || '|review')
            ) as place
        from {{ ref('stg_aq__outcomes') }} as answers
        inner join short_of_evidence as workers on answers.worker_key = workers.worker_key
        inner join {{ ref('stg_aq__tasks') }} as tasks on answers.task_key = tasks.task_key
        left join {{ ref('stg_aq__expert_labels') }} as experts on answers.task_key = experts.task_key
        left join
            {{ ref('int_aq__worker_reviews') }} as reviews
            on answers.worker_key = reviews.worker_key
            and reviews.is_whole_project
        where
            answers.outcome = 'vote'
            and answers.round = 1
            and experts.task_key is null
            and not coalesce(answers.is_approved and reviews.has_rejections, false)
    )

select task_key, min(worker_key) as worker_key, min(place) as place
from drawn
where place <= n_wanted
group by task_key
