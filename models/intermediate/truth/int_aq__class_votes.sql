-- One row per first-round vote, with its label as the number of its class.
{{ config(materialized=annotation_quality.internal('view')) }}

select votes.task_key, votes.worker_key, labels.class_index as given_class
from {{ ref('stg_aq__votes') }} as votes
inner join {{ ref('int_aq__labels') }} as labels on votes.label_key = labels.label_key
where votes.round = 1
