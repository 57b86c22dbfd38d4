-- One row per scope, model, reference and group of `n` tasks on which it did alike, and a person did alike
-- in its place. The reference `none` holds every answer once, with the labels of the experts' and the
-- people's random samples.
{% set aq = annotation_quality %}
with
    judged as (
        select
            models.question_key,
            coalesce(verdicts.period_key, models.period_key) as period_key,
            models.slice_key,
            models.task_key,
            models.worker_key,
            models.label_key as model_key,
            labels.position as model_value,
            labels.is_choice,
            verdicts.round,
            verdicts.verdict_key,
            coalesce(verdicts.n_votes, 0) as n_task_votes,
            max(verdicts.n_votes) over (partition by models.worker_key) > 1 as has_shared_tasks,
            case
                when verdicts.task_key is not null
                then verdicts.audit_key
                when experts.is_random
                then experts.audit_key
            end as audit_key,
            coalesce(verdicts.weight, 1) as weight,
            clusters.bundle,
            -- People met it only because someone picked it, so it is no part of a random sample.
            coalesce(targeted.n_votes >= verdicts.n_votes, false) as is_picked
        from {{ ref('stg_aq__outcomes') }} as models
        inner join {{ ref('int_aq__labels') }} as labels on models.label_key = labels.label_key
        left join
            {{ ref('int_aq__verdicts') }} as verdicts
            on models.task_key = verdicts.task_key
            and verdicts.is_as_submitted
        left join {{ ref('stg_aq__expert_labels') }} as experts on models.task_key = experts.task_key
        left join
            (
                select task_key, count(*) as n_votes from {{ aq.targeted_votes() }} as votes group by task_key
            ) as targeted
            on models.task_key = targeted.task_key
        left join
            {{ ref('stg_aq__clusters') }} as clusters
            on models.task_key = clusters.task_key
            and clusters.trial = 0
        where models.outcome = 'model_vote' and models.round = 1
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
            cast(n_held as {{ aq.double() }}) / count(*) over (partition by task_key, held_key) as n_credited
        from remaining
        where place = 1
    ),

    credits as (
        select task_key, label_key, sum(n_credited) as n_credited from leaders group by task_key, label_key
    ),

    people as (
        select
            task_key,
            {{ aq.ratio('sum(n_votes * position)', 'sum(n_votes)') }} as mean,
            {{ aq.ratio('sum(n_votes * position * position)', 'sum(n_votes)') }} as mean_square
        from counts
        group by task_key
    ),

    upheld as (
        select task_key, sum(n_credited) as n_credited
        from leaders
        where label_key = held_key
        group by task_key
    ),
    {% set common = 'judged.question_key, period_key, slice_key, worker_key, model_key, verdict_key, model_value, bundle' %}
    checked as (
        select
            {{ common }},
            case
                when n_task_votes = 1 and has_shared_tasks and judged.is_choice
                then 'single_vote'
                else 'verdict'
            end as reference,
            cast(1 as {{ aq.double() }}) as weight,
            verdict_key as reference_key,
            coalesce(credits.n_credited, 0) / n_task_votes as model_score,
            case when n_task_votes > 1 then coalesce(upheld.n_credited, 0) / n_task_votes end as human_score,
            mean as reference_value,
            mean as human_value,
            mean_square as human_square,
            -- The same moments of the mean of the others, as each person is held out.
            {{ aq.ratio('n_task_votes * mean * mean - mean_square', 'n_task_votes - 1') }} as human_product,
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
            weight,
            audit_key,
            case when model_key = audit_key then 1 else 0 end,
            {{ aq.ratio('coalesce(counts.n_votes, 0)', 'n_task_votes') }},
            truth.position,
            mean,
            mean_square,
            mean * truth.position,
            truth.position * truth.position
        from judged
        inner join {{ ref('int_aq__labels') }} as truth on judged.audit_key = truth.label_key
        left join people on judged.task_key = people.task_key
        left join counts on judged.task_key = counts.task_key and judged.audit_key = counts.label_key
    )

    {% set cell = 'reference, reference_key, model_key, verdict_key, weight, bundle, model_score, human_score, model_value, reference_value, human_value, human_square, human_product, reference_square' %}
select scope_key, worker_key, {{ cell }}, count(*) as n
from {{ aq.in_all_scopes('checked', is_per_task=false) }} as scoped
group by scope_key, worker_key, {{ cell }}
union all
select
    scope_key,
    worker_key,
    'none',
    audit_key,
    model_key,
    case when not is_picked then verdict_key end,
    weight,
    {{ (['null'] * 9) | join(', ') }},
    count(*)
from {{ aq.in_scopes('judged') }} as scoped
group by 1, 2, 3, 4, 5, 6, 7
