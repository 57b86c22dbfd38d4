-- One row per project, pairwise question, ranker and item.
-- depends_on: {{ ref('stg_aq__problems') }}
{% set types = {'question_key': 'integer', 'judge_key': 'integer', 'item_index': 'integer', 'score': 'double', 'ci_low': 'double', 'ci_high': 'double',
    'rank': 'integer', 'rank_low': 'integer', 'rank_high': 'integer', 'n': 'bigint', 'item_group': 'integer', 'is_weighted': 'boolean'} %}
{% set names = {'question_key': 'integer', 'project': 'string', 'question': 'string', 'item': 'string', 'item_index': 'integer'} %}

select
    items.project,
    items.question,
    coalesce(judges.worker_id, 'humans') as ranked_by,
    items.item,
    ranked.score,
    ranked.ci_low,
    ranked.ci_high,
    ranked.rank,
    ranked.rank_low,
    ranked.rank_high,
    ranked.n,
    ranked.item_group,
    ranked.is_weighted
from {{ annotation_quality.rows_of_kind('pairwise', 'int_aq__rankings', types) }} as ranked
inner join
    {{ annotation_quality.rows_of_kind('pairwise', 'int_aq__items', names) }} as items
    on ranked.question_key = items.question_key
    and ranked.item_index = items.item_index
left join {{ ref('stg_aq__workers') }} as judges on ranked.judge_key = judges.worker_key
