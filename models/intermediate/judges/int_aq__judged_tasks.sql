-- One row per model, task and reference: how the model did, and how a person did in its place.
with
    judged as (
        select
            votes.*,
            labels.kind,
            labels.position as model_value,
            max(n_task_votes) over (partition by worker_key) > 1 as has_shared_tasks
        from {{ ref('int_aq__judge_votes') }} as votes
        inner join {{ ref('int_aq__labels') }} as labels on votes.model_key = labels.label_key
    ),

    counts as (
        select task_key, counted.label_key, n_votes, labels.position
        from {{ ref('int_aq__task_labels') }} as counted
        inner join (select distinct task_key, round from judged) as wanted using (task_key, round)
        inner join {{ ref('int_aq__labels') }} as labels on counted.label_key = labels.label_key
    ),

    -- Each human vote is held out in turn. The labels that then lead share the verdict.
    remaining as (
        select
            held.task_key,
            held.label_key as held_key,
            held.n_votes as n_held,
            others.label_key,
            rank() over (
                partition by held.task_key, held.label_key
                order by others.n_votes - case when others.label_key = held.label_key then 1 else 0 end desc
            ) as place
        from counts as held
        inner join counts as others on held.task_key = others.task_key
    ),

    leaders as (
        select
            task_key,
            held_key,
            label_key,
            cast(n_held as {{ annotation_quality.double() }})
            / count(*) over (partition by task_key, held_key) as n_credited
        from remaining
        where place = 1
    ),

    credits as (
        select task_key, label_key, sum(n_credited) as n_credited from leaders group by task_key, label_key
    ),

    people as (
        select
            task_key,
            {{ annotation_quality.ratio('sum(n_votes * position)', 'sum(n_votes)') }} as mean,
            {{ annotation_quality.ratio('sum(n_votes * position * position)', 'sum(n_votes)') }}
            as mean_square
        from counts
        group by task_key
    ),

    upheld as (
        select task_key, sum(n_credited) as n_credited
        from leaders
        where label_key = held_key
        group by task_key
    )

    {% set common = 'period_key, slice_key, judged.task_key, worker_key, model_key, verdict_key, model_value' %}
select
    {{ common }},
    case
        when n_task_votes = 1 and has_shared_tasks and kind = 'choice' then 'single_vote' else 'verdict'
    end as reference,
    verdict_key as reference_key,
    coalesce(credits.n_credited, 0) / n_task_votes as model_score,
    case when n_task_votes > 1 then coalesce(upheld.n_credited, 0) / n_task_votes end as human_score,
    mean as reference_value,
    mean as human_value,
    mean_square as human_square,
    -- The same moments of the mean of the others, as each person is held out.
    {{ annotation_quality.ratio('n_task_votes * mean * mean - mean_square', 'n_task_votes - 1') }}
    as human_product,
    ((n_task_votes - 2) * n_task_votes * mean * mean + mean_square)
    / nullif(power(n_task_votes - 1, 2), 0) as reference_square
from judged
inner join people on judged.task_key = people.task_key
left join credits on judged.task_key = credits.task_key and judged.model_key = credits.label_key
left join upheld on judged.task_key = upheld.task_key
union all
select
    {{ common }},
    'expert',
    audit_key,
    case when model_key = audit_key then 1 else 0 end,
    {{ annotation_quality.ratio('coalesce(counts.n_votes, 0)', 'n_task_votes') }},
    truth.position,
    mean,
    mean_square,
    mean * truth.position,
    truth.position * truth.position
from judged
inner join {{ ref('int_aq__labels') }} as truth on judged.audit_key = truth.label_key
left join people on judged.task_key = people.task_key
left join counts on judged.task_key = counts.task_key and judged.audit_key = counts.label_key
