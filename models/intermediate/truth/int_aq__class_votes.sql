-- One row per first-round answer, as it was submitted, with its label as the number of its class.
{{ config(materialized=annotation_quality.internal('view')) }}

select votes.task_key, votes.worker_key, labels.class_index as given_class
from
    (
        select task_key, worker_key, label_key
        from {{ ref('stg_aq__votes') }} as kept
        where
            round = 1
            and not exists (
                select 1
                from {{ ref('stg_aq__prereview_votes') }} as reviewed
                where reviewed.task_key = kept.task_key
            )
        union all
        select task_key, worker_key, label_key
        from {{ ref('stg_aq__prereview_votes') }}
    ) as votes
inner join {{ ref('int_aq__labels') }} as labels on votes.label_key = labels.label_key
where labels.kind = 'choice'
