-- One row per worker with an answer that can be checked: estimated accuracy, and what to do.
-- docs/decisions.md gives the rules.
{% set limits = annotation_quality.limits() %}

with
    estimated as (
        select
            fitted.*,
            mixes.worker_key is not null as has_unusual_tasks,
            coalesce(mixes.may_be_escalated, false) as may_be_escalated,
            -- Two workers' disagreements could all be the errors of either.
            count(*) over (partition by fitted.question_key) = 2
            and fitted.n_known < {{ limits.judge_min_answers }} as is_one_of_two,
            -- No pattern of answers can have a larger standard error than this.
            sqrt(0.5 / greatest(fitted.information, 1e-9)) as informedness_error
        from {{ ref('int_aq__worker_accuracies') }} as fitted
        left join
            (select distinct worker_key, may_be_escalated from {{ ref('int_aq__unusual_mixes') }}) as mixes
            on fitted.worker_key = mixes.worker_key
    ),

    medians as (
        select
            question_key,
            {{ annotation_quality.median('accuracy') }} as usual_accuracy,
            {{ annotation_quality.median('estimated_accuracy') }} as usual_estimate,
            {{ annotation_quality.median('informedness') }} as informedness,
            {{ annotation_quality.median('n_known') }} >= {{ limits.judge_min_answers }} as is_checked
        from estimated
        where n_judged >= {{ limits.judge_min_answers }}
        group by question_key
    ),

    -- A median worker who is near guessing is no yardstick. With enough known truth, the better half is one.
    peers as (
        select
            medians.question_key,
            usual_accuracy,
            usual_estimate,
            case
                when is_checked and medians.informedness < {{ limits.judge_min_usual_informedness }}
                then
                    greatest(
                        {{ annotation_quality.median('better.informedness') }},
                        {{ limits.judge_min_usual_informedness }}
                    )
                else medians.informedness
            end as usual_informedness
        from medians
        left join
            estimated as better
            on medians.question_key = better.question_key
            and better.n_judged >= {{ limits.judge_min_answers }}
            and better.informedness >= medians.informedness
        group by medians.question_key, usual_accuracy, usual_estimate, is_checked, medians.informedness
    ),

    judged as (
        select
            estimated.*,
            peers.usual_accuracy,
            peers.usual_estimate,
            peers.usual_informedness,
            n_judged >= {{ limits.remove_min_answers }}
            and (
                informedness < {{ limits.guessing_informedness }}
                or informedness < {{ limits.remove_z }} * informedness_error
            ) as may_be_guessing,
            -- On other tasks than the peers', informedness cannot be set against theirs.
            not has_unusual_tasks
            and informedness < {{ limits.far_worse_informedness_ratio }} * usual_informedness
            and informedness + {{ limits.remove_z }} * informedness_error
            < usual_informedness as tracks_far_worse,
            informedness < {{ limits.worse_informedness_ratio }} * usual_informedness
            and 1 - {{ annotation_quality.wilson('accuracy', 'n_effective', limits.remove_z) }}
            > {{ limits.far_more_errors_ratio }} * (1 - usual_accuracy) as errs_far_more,
            {{ annotation_quality.wilson('accuracy', 'n_effective', limits.behind_accuracy_z) }}
            < usual_accuracy - {{ limits.behind_accuracy_gap }}
            or (
                not has_unusual_tasks
                and informedness + {{ limits.behind_informedness_z }} * informedness_error
                < {{ limits.behind_informedness_ratio }} * usual_informedness
            ) as is_behind,
            {{ annotation_quality.wilson('accuracy', 'n_effective', -limits.sound_z) }}
            >= usual_accuracy - {{ limits.sound_accuracy_gap }}
            and informedness > {{ limits.sound_z }} * informedness_error as is_sound
        from estimated
        left join peers on estimated.question_key = peers.question_key
    ),

    decided as (
        select
            *,
            case
                when
                    n_judged < {{ limits.judge_min_answers }}
                    or coalesce(usual_informedness, 0) < {{ limits.judge_min_usual_informedness }}
                    or is_one_of_two
                then 'needs_evidence'
                when may_be_escalated and (is_behind or errs_far_more)
                then 'needs_evidence'
                when may_be_guessing and (tracks_far_worse or errs_far_more)
                then 'remove'
                when is_behind
                then 'retrain'
                when is_sound
                then 'keep'
                else 'needs_evidence'
            end as action
        from judged
    )

select
    worker_key,
    estimated_accuracy,
    greatest(
        0, 1 - case when is_one_of_two then 2 else 1 end * (1 - least(estimated_accuracy, centre - arm_down))
    ) as ci_low,
    case
        when is_one_of_two then 1 else least(1, greatest(estimated_accuracy, centre + arm_up))
    end as ci_high,
    n_judged,
    informedness,
    action,
    case
        when n_judged < {{ limits.judge_min_answers }}
        then 'Only ' || cast(n_judged as bigint) || ' of their answers can be checked.'
        when is_one_of_two
        then 'With two workers, only controls or expert labels can show which of them errs.'
        when coalesce(usual_informedness, 0) < {{ limits.judge_min_usual_informedness }}
        then 'Answers in this project agree or vary too little to judge anyone.'
        else
            case
                action
                when 'remove'
                then 'Cannot be told from guessing or one fixed answer: about '
                when 'needs_evidence'
                then 'Too uncertain: about '
                else 'About '
            end
            || {{ annotation_quality.percent('estimated_accuracy') }}
            || '% right on '
            || cast(n_judged as bigint)
            || ' answers, where the median worker has '
            || {{ annotation_quality.percent('usual_estimate') }}
            || '%.'
    end || coalesce(
        ' ' || case
            when action in ('remove', 'retrain')
            then
                'Answers "'
                || given.label
                || '" on '
                || {{ annotation_quality.percent('confused_rate') }}
                || '% of "'
                || truth.label
                || '" tasks.'
        end,
        ''
    )
    || coalesce(
        ' ' || case
            when has_unusual_tasks and action != 'keep' then 'Their tasks have an unusual mix of classes.'
        end,
        ''
    ) as action_reason
from decided
left join
    {{ ref('int_aq__labels') }} as given
    on decided.question_key = given.question_key
    and decided.confused_given_class = given.class_index
left join
    {{ ref('int_aq__labels') }} as truth
    on decided.question_key = truth.question_key
    and decided.confused_true_class = truth.class_index
