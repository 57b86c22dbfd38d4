-- One row per question with random expert labels: whether their tasks look like a random sample of its tasks.
-- Rejected answers count here, since a review changes only the tasks that it meets.
{% set limits = annotation_quality.limits() %}
with
    audited as (
        select task_key from {{ ref('stg_aq__expert_labels') }} where is_random and label_key is not null
    ),

    counts as (
        select question_key, task_key, label_key, count(*) as n_votes
        from {{ ref('stg_aq__outcomes') }}
        where
            round = 1
            and (outcome = 'vote' or (not is_approved and label_key is not null and control_key is null))
            and question_key in (
                select questions.question_key
                from {{ ref('stg_aq__expert_rows') }} as experts
                inner join
                    {{ ref('stg_aq__questions') }} as questions
                    on experts.project = questions.project
                    and experts.question = questions.question
                where experts.sampling = 'random'
            )
        group by question_key, task_key, label_key
    ),

    tasks as (
        select
            question_key,
            task_key,
            sum(n_votes) as n_votes,
            -- How far the commonest label is ahead of all others together.
            2 * max(n_votes) - sum(n_votes) as margin,
            {{ annotation_quality.lowest_key_with_most('label_key', 'n_votes') }} as label_key
        from counts
        group by question_key, task_key
    ),

    kinds as (
        select
            question_key,
            n_votes,
            margin,
            label_key,
            count(*) as n_tasks,
            count(audited.task_key) as n_audited
        from tasks
        left join audited on tasks.task_key = audited.task_key
        group by question_key, n_votes, margin, label_key
    ),

    ranked as (
        select
            *,
            {{ annotation_quality.ratio(
                'sum(n_tasks) over (partition by question_key order by margin) - sum(n_tasks) over (partition by question_key, margin) / 2',
                'sum(n_tasks) over (partition by question_key)',
            ) }}
            as margin_rank,
            {{ annotation_quality.ratio('sum(n_tasks) over (partition by question_key, label_key)', 'sum(n_tasks) over (partition by question_key)') }}
            as share,
            {{ annotation_quality.ratio('sum(n_audited) over (partition by question_key, label_key)', 'sum(n_audited) over (partition by question_key)') }}
            as audited_share
        from kinds
    ),

    moments as (
        select
            question_key,
            sum(n_audited) as n_audited,
            {% for name, value in [('ease', 'margin_rank'), ('votes', 'n_votes')] %}
                {{ annotation_quality.ratio('sum(n_audited * %s)' % value, 'sum(n_audited)') }}
                as audited_{{ name }},
                {{ annotation_quality.ratio('sum(n_tasks * %s)' % value, 'sum(n_tasks)') }}
                as usual_{{ name }},
                sqrt(
                    abs(
                        sum(n_tasks * power({{ value }}, 2)) / sum(n_tasks) - power(
                            {{ annotation_quality.ratio('sum(n_tasks * %s)' % value, 'sum(n_tasks)') }}, 2
                        )
                    )
                    / nullif(sum(n_audited), 0)
                ) as {{ name }}_error,
            {% endfor %}
            count(distinct label_key) as n_labels
        from ranked
        group by question_key
    ),

    -- The arcsine gives a rare class the same standard error as a common one. The classes share one test.
    mixes as (
        select
            ranked.question_key,
            {{ annotation_quality.any_true() }} (
                abs(audited_share - share) > {{ limits.audit_class_gap }}
                and 2 * sqrt(moments.n_audited) * abs(asin(sqrt(audited_share)) - asin(sqrt(share)))
                > sqrt(power({{ limits.audit_z }}, 2) + 2 * ln(moments.n_labels))
            ) as has_other_mix
        from ranked
        inner join moments on ranked.question_key = moments.question_key
        group by ranked.question_key
    ),

    signs as (
        select
            moments.question_key,
            n_audited,
            case
                when n_audited < {{ limits.audit_min_tasks }}
                then null
                when
                    audited_votes > greatest(
                        {{ limits.audit_overlap_ratio }} * usual_votes,
                        usual_votes + {{ limits.audit_z }} * votes_error
                    )
                then 'more votes'
                when
                    usual_ease - audited_ease
                    > greatest({{ limits.audit_harder_gap }}, {{ limits.audit_z }} * ease_error)
                then 'closer votes'
                when
                    audited_ease - usual_ease
                    > greatest({{ limits.audit_easier_gap }}, {{ limits.audit_z }} * ease_error)
                then 'clearer votes'
                when has_other_mix
                then 'another mix of verdicts'
            end as difference
        from moments
        inner join mixes on moments.question_key = mixes.question_key
    )

select
    question_key,
    cast(n_audited as bigint) as n_audited,
    difference,
    difference is null or {{ annotation_quality.is_accepted("'audit_not_random'") }} as is_random,
    -- Corrected prevalence works within each verdict, so it can use a sample that was drawn per verdict.
    coalesce(difference = 'another mix of verdicts', true)
    or {{ annotation_quality.is_accepted("'audit_not_random'") }} as is_random_per_verdict
from signs
