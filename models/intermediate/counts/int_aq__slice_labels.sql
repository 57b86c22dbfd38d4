-- One row per slice value's scope, task, round up to 1 and label: how many of the slice's votes the label
-- got.
{{ config(enabled=annotation_quality.slice_columns() | length > 0) }}
-- depends_on: {{ ref('stg_aq__problems') }}
select members.scope_key, votes.task_key, votes.round, votes.label_key, cast(count(*) as integer) as n_votes
from {{ ref('stg_aq__votes') }} as votes
inner join {{ ref('stg_aq__slice_members') }} as members on votes.slice_key = members.slice_key
where votes.round <= 1 and {{ annotation_quality.is_choice('votes.question_key') }}
group by members.scope_key, votes.task_key, votes.round, votes.label_key
