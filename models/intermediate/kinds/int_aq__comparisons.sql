-- One row per first-round answer, of a person or a model, that sets two items against each other. A worker
-- may have seen the pair in both orders: `side` sums their answers as shown, +1 for left, and `turn` the
-- orders, -1 for a swapped one.
{% set aq = annotation_quality %}
{% if aq.uses_kind('pairwise') %}
    {% set slices = aq.slice_scopes('votes') %}
    with
        shown as (
            select
                task_key,
                worker_key,
                count(*) as n_shown,
                sum(shown_side) as side,
                sum(turn) as turn,
                sum(shown_side * turn) as turned_side
            from
                (
                    select distinct
                        task_key, worker_key, shown_side, case when is_swapped then -1 else 1 end as turn
                    from {{ ref('stg_aq__answers') }}
                    where shown_side is not null
                ) as seen
            group by task_key, worker_key
        ),
        tasks as (
            select *, {{ aq.draw('digest') }} as draw
            from
                (
                    select *, md5(written_task_id) as digest
                    from {{ ref('stg_aq__tasks') }}
                    where written_task_id is not null
                ) as hashed
        )
    select
        votes.question_key,
        coalesce(verdicts.period_key, votes.period_key) as period_key,
        {{ slices.columns }}
        votes.task_key,
        votes.worker_key,
        votes.label_key,
        votes.outcome = 'model_vote' as is_model,
        left_item,
        right_item,
        coalesce(clusters.draw, tasks.draw) as draw
        {% for name in ['n_shown', 'side', 'turn', 'turned_side'] %}
            , cast(coalesce({{ name }}, 0) as integer) as {{ name }}
        {% endfor %}
    from {{ ref('stg_aq__outcomes') }} as votes {{ slices.joins }}
    inner join tasks on votes.task_key = tasks.task_key
    left join
        {{ ref('stg_aq__clusters') }} as clusters on votes.task_key = clusters.task_key and clusters.trial = 0
    left join shown on votes.task_key = shown.task_key and votes.worker_key = shown.worker_key
    left join
        {{ ref('int_aq__verdicts') }} as verdicts on votes.task_key = verdicts.task_key and verdicts.round = 1
    where votes.outcome in ('vote', 'model_vote') and votes.round = 1
{% else %} select task_key from {{ ref('int_aq__verdicts') }} where false
{% endif %}
