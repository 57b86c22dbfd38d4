-- One row per project, pairwise question, ranker and item.
select
    questions.project,
    questions.question,
    coalesce(judges.worker_id, 'humans') as ranked_by,
    item,
    score,
    ci_low,
    ci_high,
    {% for name in ['rank', 'rank_low', 'rank_high'] %}
        cast({{ name }} as integer) as {{ name }},
    {% endfor %}
    n,
    cast(item_group as integer) as item_group,
    is_weighted
from {{ annotation_quality.part('int_aq__fit', 'rankings') }} as ranked
inner join {{ annotation_quality.questions() }} as questions on ranked.question_key = questions.question_key
left join {{ ref('stg_aq__workers') }} as judges on ranked.judge_key = judges.worker_key
