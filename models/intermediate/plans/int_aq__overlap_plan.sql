-- One row per question and number of votes a task: how often the verdict would be right.
{% set target_accuracy = annotation_quality.setting('aq_target_accuracy') %}
with
    plan as ({{ annotation_quality.with_mean_interval(ref('int_aq__overlap_curve')) }}),

    audits as (
        select distinct question_key, is_audited, is_correlation_known
        from {{ ref('int_aq__truth_patterns') }}
    )

select
    questions.question_key,
    sizes.n_votes,
    plan.value as expected_accuracy,
    plan.ci_low,
    plan.ci_high,
    case when plan.is_measured then 'measured' when not plan.is_measured then 'modelled' end as basis,
    case when audits.is_audited then 'expert' when not audits.is_audited then 'best_label' end as reference,
    cast({{ annotation_quality.round_to('coalesce(plan.n, 0)', 0) }} as bigint) as n_tasks,
    case
        when questions.kind != 'choice'
        then 'only a choice has a verdict that is right or wrong'
        when plan.value is null
        then 'nothing shows how often votes are wrong'
    end as null_reason,
    not (plan.is_measured or audits.is_correlation_known) as is_ceiling,
    cast({{ target_accuracy }} as {{ annotation_quality.double() }}) as target_accuracy,
    min(
        case
            when {{ annotation_quality.rounded('plan.value') }} >= {{ target_accuracy }} then sizes.n_votes
        end
    ) over (partition by questions.question_key) as votes_needed
from {{ ref('stg_aq__questions') }} as questions
cross join
    ({{ annotation_quality.constant_rows({'n_votes': 'integer'}, range(1, 16) | batch(1) | list) }}) as sizes
left join plan on questions.question_key = plan.question_key and sizes.n_votes = plan.n_votes
left join audits on questions.question_key = audits.question_key
