-- One row per first-round answer, of a person or a model, that sets two items against each other.
{{ config(enabled=annotation_quality.uses_kind('pairwise')) }}

select
    votes.question_key,
    votes.task_key,
    votes.worker_key,
    case when votes.outcome = 'model_vote' then votes.worker_key else 0 end as judge_key,
    lefts.item_index as left_index,
    rights.item_index as right_index,
    cast(
        case
            labels.match_text when 'left' then 1 when 'tie' then 0.5 else 0
        end as {{ annotation_quality.double() }}
    ) as left_share,
    tasks.draw,
    {{ annotation_quality.per_question('tasks.question', 'weighting', true) }} = 'True' as may_weigh
from {{ ref('stg_aq__outcomes') }} as votes
inner join
    (
        select *, {{ annotation_quality.hex_number('substr(digest, 1, 10)') }} as draw
        from
            (
                select *, md5(written_task_id) as digest
                from {{ ref('stg_aq__tasks') }}
                where left_item != right_item
            ) as hashed
    ) as tasks
    on votes.task_key = tasks.task_key
{% for side in ['left', 'right'] %}
    inner join
        {{ ref('int_aq__items') }} as {{ side }}s
        on votes.question_key = {{ side }}s.question_key
        and tasks.{{ side }}_item = {{ side }}s.item
{% endfor %}
inner join {{ ref('int_aq__labels') }} as labels on votes.label_key = labels.label_key
where votes.outcome in ('vote', 'model_vote') and votes.round = 1
