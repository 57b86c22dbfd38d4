-- One row per project, pairwise question, ranker and item.
select
    questions.project,
    coalesce(judges.worker_id, 'humans') as ranked_by,
    {{ annotation_quality.columns('ranked', 'item score ci_low ci_high n is_weighted') }},
    {% for name in ['rank', 'rank_low', 'rank_high', 'item_group'] %}
        cast({{ name }} as integer) as {{ name }},
    {% endfor %}
    questions.question
from {{ annotation_quality.part('int_aq__fit', 'rankings') }} as ranked
inner join {{ annotation_quality.questions() }} as questions on ranked.question_key = questions.question_key
left join {{ ref('stg_aq__workers') }} as judges on ranked.judge_key = judges.worker_key
