-- One row per worker with an answer that can be checked: their estimated accuracy, and the arms of its
-- interval.
{% set limits = annotation_quality.limits() %}

with
    weighed as (
        select
            fitted.*,
            workers.question_key,
            least(
                {{ annotation_quality.ratio('coalesce(checks.n_audited, 0)', limits.full_audit_tasks) }}, 1
            ) as audit_weight,
            {{ annotation_quality.confidence_z() }} as z
        from {{ ref('int_aq__worker_evidence') }} as fitted
        inner join {{ ref('stg_aq__workers') }} as workers on fitted.worker_key = workers.worker_key
        left join
            {{ ref('stg_aq__audit_checks') }} as checks
            on workers.question_key = checks.question_key
            and checks.is_random
    ),

    centred as (
        select
            *,
            -- Without an audit, errors may be as independent as the fit takes them or as shared as the
            -- calibration does.
            calibrated_accuracy + (1 - audit_weight) * (accuracy - calibrated_accuracy) / 2 as centre,
            accuracy + audit_weight * (calibrated_accuracy - accuracy) as estimated_accuracy,
            -- Errors that all workers share cannot hide in answers whose truth is known.
            z
            * (1 - n_known / n_judged)
            * (
                audit_weight * {{ limits.audited_shared_error }}
                + (1 - audit_weight) * {{ limits.shared_error }}
            ) as shared_arm
        from weighed
    )

select
    *,
    {{ annotation_quality.joint_arm('centre - ' ~ annotation_quality.wilson('centre', 'n_judged', '-z'), 'shared_arm') }}
    as arm_down,
    {{ annotation_quality.joint_arm(annotation_quality.wilson('centre', 'n_judged', 'z') ~ ' - centre', 'shared_arm') }}
    as arm_up
from centred
