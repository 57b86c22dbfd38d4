-- One row per question and number of votes a task: how often the verdict would be right.
with
    plan as ({{ annotation_quality.with_mean_interval(ref('int_aq__overlap_curve')) }}),

    audits as (select distinct question_key, is_audited from {{ ref('int_aq__truth_patterns') }})

select
    questions.question_key,
    sizes.n_votes,
    plan.value as expected_accuracy,
    plan.ci_low,
    plan.ci_high,
    case when plan.is_measured then 'measured' when not plan.is_measured then 'modelled' end as basis,
    case when audits.is_audited then 'expert' when not audits.is_audited then 'best_label' end as reference,
    cast(round(coalesce(plan.n, 0)) as bigint) as n_tasks,
    case when plan.value is null then 'nothing shows how often votes are wrong' end as null_reason
from {{ ref('stg_aq__questions') }} as questions
cross join
    ({{ annotation_quality.constant_rows({'n_votes': 'integer'}, range(1, 16) | batch(1) | list) }}) as sizes
left join plan on questions.question_key = plan.question_key and sizes.n_votes = plan.n_votes
left join audits on questions.question_key = audits.question_key
