-- One row per project, question, period, model and reference: the model's scores beside a person's on the
-- same tasks.
with
    weak as (
        {% if annotation_quality.slice_columns() %}
            select
                worker_key,
                reference,
                {{ annotation_quality.joined("slice || ' ' || slice_value", ', ', 'slice, slice_value') }}
                as slices
            from {{ ref('int_aq__judge_scores') }} as scores
            inner join
                (
                    select distinct scope_key, slice, slice_value from {{ ref('stg_aq__slice_members') }}
                ) as slices using (scope_key)
            where can_stand_in = 'no'
            group by worker_key, reference
        {% else %}
            {{ annotation_quality.constant_rows({'worker_key': 'integer', 'reference': 'string', 'slices': 'string'}, []) }}
        {% endif %}
    )

select
    scopes.project,
    scopes.period,
    scopes.period_start,
    workers.worker_id,
    scores.reference,
    scores.n,
    scores.accuracy,
    scores.human_accuracy,
    scores.difference,
    scores.difference_low as ci_low,
    scores.difference_high as ci_high,
    scores.verdict_agreement,
    scopes.question,
    scores.is_main,
    scores.can_stand_in,
    scores.stand_in_reason,
    weak.slices as weak_slices,
    scores.accuracy_low as accuracy_ci_low,
    scores.accuracy_high as accuracy_ci_high,
    scores.kappa as cohen_kappa,
    scores.kappa_low as cohen_kappa_ci_low,
    scores.kappa_high as cohen_kappa_ci_high,
    scores.spearman,
    scores.spearman_low as spearman_ci_low,
    scores.spearman_high as spearman_ci_high,
    scores.leniency,
    scores.leniency - scores.leniency_arm as leniency_ci_low,
    scores.leniency + scores.leniency_arm as leniency_ci_high,
    scores.mae,
    sides.value as position_bias,
    sides.ci_low as position_bias_ci_low,
    sides.ci_high as position_bias_ci_high,
    sides.is_biased as is_position_biased
from {{ ref('int_aq__judge_scores') }} as scores
inner join {{ ref('int_aq__scopes') }} as scopes on scores.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on scores.worker_key = workers.worker_key
left join
    weak
    on scores.worker_key = weak.worker_key
    and scores.reference = weak.reference
    and scopes.is_whole_project
left join
    {{ annotation_quality.position_biases() }} as sides
    on scores.scope_key = sides.scope_key
    and scores.worker_key = sides.worker_key
