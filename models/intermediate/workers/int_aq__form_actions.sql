-- One row per project and worker: one action over all of its questions.
{{ config(enabled=annotation_quality.has_form(), materialized=annotation_quality.internal('view')) }}

with
    counted as (
        select
            scopes.project,
            workers.worker_id,
            count(case when action != 'needs_evidence' then 1 end) as n_judged,
            count(case when action = 'remove' then 1 end) as n_removed,
            {{ annotation_quality.joined("case when action in ('remove', 'retrain') then scopes.question end", ', ', 'scopes.question') }}
            as weak_questions
        from {{ ref('int_aq__worker_profiles') }} as profiles
        inner join
            {{ ref('int_aq__scopes') }} as scopes
            on profiles.scope_key = scopes.scope_key
            and scopes.is_whole_project
        inner join {{ ref('stg_aq__workers') }} as workers on profiles.worker_key = workers.worker_key
        group by scopes.project, workers.worker_id
    )

select
    project,
    worker_id,
    case
        when n_removed > {{ annotation_quality.limits().form_remove_share }} * n_judged
        then 'remove'
        when weak_questions is not null
        then 'retrain'
        when n_judged > 0
        then 'keep'
        else 'needs_evidence'
    end as form_action,
    weak_questions
from counted
