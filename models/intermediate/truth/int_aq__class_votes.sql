-- One row per first-round answer, as it was submitted, with its label as the number of its class.
{{ config(materialized=annotation_quality.internal('view')) }}

select votes.task_key, votes.worker_key, labels.class_index as given_class
from
    (
        select kept.task_key, worker_key, label_key
        from {{ ref('stg_aq__votes') }} as kept
        left join
            (select distinct task_key from {{ ref('stg_aq__prereview_votes') }}) as reviewed
            on kept.task_key = reviewed.task_key
        where round = 1 and reviewed.task_key is null
        union all
        select task_key, worker_key, label_key
        from {{ ref('stg_aq__prereview_votes') }}
    ) as votes
inner join {{ ref('int_aq__labels') }} as labels on votes.label_key = labels.label_key
where labels.kind = 'choice'
