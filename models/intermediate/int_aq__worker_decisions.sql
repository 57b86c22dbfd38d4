-- One row per worker with an answer that can be checked: estimated accuracy, and what to do.
-- docs/decisions.md gives the rules.
{{ config(materialized='view') }}
{% set percent = 'cast(round(100 * round(%s, 6)) as integer)' %}

with
    -- The largest count is that of period 'all'.
    anchored as (
        select worker_key, max(coalesce(control_n_answers, 0) + coalesce(expert_n_answers, 0)) as n_answers
        from {{ ref('int_aq__skills') }}
        group by worker_key
    ),

    evidence as (
        select
            fitted.*,
            workers.project,
            mixes.worker_key is not null as has_unusual_tasks,
            coalesce(mixes.may_be_escalated, false) as may_be_escalated,
            -- Two workers' disagreements could all be the errors of either.
            count(*) over (partition by workers.project) = 2
            and coalesce(anchored.n_answers, 0) < 20 as is_one_of_two,
            -- No pattern of answers can have a larger standard error than this.
            sqrt(0.5 / greatest(fitted.information, 1e-9)) as informedness_error,
            {{ annotation_quality.confidence_z() }} as z
        from {{ ref('int_aq__dawid_skene') }} as fitted
        inner join {{ ref('stg_aq__workers') }} as workers on fitted.worker_key = workers.worker_key
        left join anchored on fitted.worker_key = anchored.worker_key
        left join
            (select distinct worker_key, may_be_escalated from {{ ref('int_aq__unusual_mixes') }}) as mixes
            on fitted.worker_key = mixes.worker_key
    ),

    peers as (
        select project, median(accuracy) as usual_accuracy, median(informedness) as usual_informedness
        from evidence
        where n_judged >= 20
        group by project
    ),

    judged as (
        select
            evidence.*,
            peers.usual_accuracy,
            peers.usual_informedness,
            n_judged >= 50
            and (informedness < 0.1 or informedness < 3 * informedness_error) as may_be_guessing,
            -- On other tasks than the peers', informedness cannot be set against theirs.
            not has_unusual_tasks
            and informedness < usual_informedness / 4
            and informedness + 3 * informedness_error < usual_informedness as tracks_far_worse,
            informedness < usual_informedness / 2
            and 1 - {{ annotation_quality.wilson('accuracy', 'n_effective', 3) }}
            > 1.75 * (1 - usual_accuracy) as errs_far_more,
            {{ annotation_quality.wilson('accuracy', 'n_effective', 2) }} < usual_accuracy - 0.05
            or (
                not has_unusual_tasks and informedness + 2.33 * informedness_error < 0.7 * usual_informedness
            ) as is_behind,
            {{ annotation_quality.wilson('accuracy', 'n_effective', -2) }} >= usual_accuracy - 0.15
            and informedness > 2 * informedness_error as is_sound
        from evidence
        left join peers on evidence.project = peers.project
    ),

    decided as (
        select
            *,
            case
                when n_judged < 20 or coalesce(usual_informedness, 0) < 0.2 or is_one_of_two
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
    accuracy as estimated_accuracy,
    greatest(
        0,
        1
        - case when is_one_of_two then 2 else 1 end
        * (1 - {{ annotation_quality.wilson('accuracy', 'n_effective', '-z') }})
    ) as ci_low,
    case
        when is_one_of_two then 1 else {{ annotation_quality.wilson('accuracy', 'n_effective', 'z') }}
    end as ci_high,
    informedness,
    action,
    concat_ws(
        ' ',
        case
            when n_judged < 20
            then 'Only ' || cast(n_judged as bigint) || ' of their answers can be checked.'
            when is_one_of_two
            then 'With two workers, only controls or expert labels can show which of them errs.'
            when coalesce(usual_informedness, 0) < 0.2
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
                || {{ percent % 'accuracy' }}
                || '% right on '
                || cast(n_judged as bigint)
                || ' answers, where the median worker has '
                || {{ percent % 'usual_accuracy' }}
                || '%.'
        end,
        case
            when action in ('remove', 'retrain')
            then
                'Answers "'
                || given.label
                || '" on '
                || {{ percent % 'confused_rate' }}
                || '% of "'
                || truth.label
                || '" tasks.'
        end,
        case
            when has_unusual_tasks and action != 'keep' then 'Their tasks have an unusual mix of classes.'
        end
    ) as action_reason
from decided
left join
    {{ ref('int_aq__labels') }} as given
    on decided.project = given.project
    and decided.confused_given_class = given.class_index
left join
    {{ ref('int_aq__labels') }} as truth
    on decided.project = truth.project
    and decided.confused_true_class = truth.class_index
