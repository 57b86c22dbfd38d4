-- One row per worker of a graded question with an answer that can be checked: what to do.
-- docs/forms.md gives the rules.
{{ config(enabled=annotation_quality.graded_kinds() | length > 0) }}
{% set limits = annotation_quality.limits() %}

with
    evidence as (
        select
            found.*,
            workers.question_key,
            count(*) over (partition by workers.question_key) = 2
            and n_known < {{ limits.judge_min_answers }} as is_one_of_two
        from {{ annotation_quality.graded_rows('evidence') }} as found
        inner join {{ ref('stg_aq__workers') }} as workers on found.worker_key = workers.worker_key
    ),

    peers as (
        select
            question_key,
            {{ annotation_quality.median(annotation_quality.ratio('loss', 'usual_loss')) }} as usual_ratio,
            {{ annotation_quality.median('informedness') }} as usual_informedness,
            {{ annotation_quality.median('leniency') }} as usual_leniency
        from evidence
        where n_judged >= {{ limits.judge_min_answers }}
        group by question_key
    ),

    -- Some tasks are harder than others, so each worker is set against the median one on their own tasks.
    compared as (
        select
            evidence.*,
            usual_informedness,
            leniency - usual_leniency as own_leniency,
            usual_ratio * usual_loss as peer_loss
        from evidence
        left join peers on evidence.question_key = peers.question_key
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
                when
                    n_judged >= {{ limits.remove_min_answers }}
                    and informedness
                    < greatest({{ limits.guessing_informedness }}, {{ limits.remove_z }} * informedness_error)
                    and informedness + {{ limits.remove_z }} * informedness_error < usual_informedness
                    and (
                        informedness < {{ limits.far_worse_informedness_ratio }} * usual_informedness
                        or (
                            informedness < {{ limits.worse_informedness_ratio }} * usual_informedness
                            and loss - {{ limits.remove_z }} * loss_error
                            > {{ limits.far_more_loss_ratio }} * peer_loss
                        )
                    )
                then 'remove'
                when
                    loss - {{ limits.behind_loss_z }} * loss_error > greatest(
                        {{ limits.behind_loss_ratio }} * peer_loss,
                        peer_loss + {{ limits.behind_loss_gap }} * spread
                    )
                    or informedness + {{ limits.behind_informedness_z }} * informedness_error
                    < {{ limits.behind_informedness_ratio }} * usual_informedness
                then 'retrain'
                when
                    loss + {{ limits.sound_z }} * loss_error <= greatest(
                        {{ limits.sound_loss_ratio }} * peer_loss,
                        peer_loss + {{ limits.sound_loss_gap }} * spread
                    )
                    and informedness > {{ limits.sound_z }} * informedness_error
                then 'keep'
                else 'needs_evidence'
            end as action,
            coalesce(
                n_judged >= {{ limits.judge_min_answers }}
                and abs(own_leniency) > {{ limits.notable_leniency }} * sqrt(spread),
                false
            ) as is_lenient_or_harsh
        from compared
    )

select
    worker_key,
    n_judged,
    informedness,
    leniency,
    noise,
    is_lenient_or_harsh,
    missed_rate,
    wrong_label_rate,
    wrong_boundary_rate,
    extra_rate,
    coalesce(
        n_judged >= {{ limits.judge_min_answers }}
        and variance_ratio <= {{ limits.single_answer_max_variance }}
        and {{ limits.sound_z }} * informedness_error < usual_informedness,
        false
    ) as is_single_answer,
    action,
    case
        when n_judged < {{ limits.judge_min_answers }}
        then 'Only ' || cast(n_judged as bigint) || ' of their answers can be checked.'
        when is_one_of_two
        then 'With two workers, only controls or expert labels can show which of them errs.'
        when coalesce(usual_informedness, 0) < {{ limits.judge_min_usual_informedness }}
        then 'Answers to this question agree or vary too little to judge anyone.'
        else
            case
                action
                when 'remove'
                then 'Cannot be told from guessing or one fixed answer. '
                when 'needs_evidence'
                then 'Too uncertain. '
                else ''
            end
            || 'On '
            || cast(n_judged as bigint)
            || ' answers, '
            || case
                when missed_rate is not null
                then
                    'they miss '
                    || {{ annotation_quality.percent('missed_rate') }}
                    || '% of the spans, give '
                    || {{ annotation_quality.percent('wrong_label_rate') }}
                    || '% another label and '
                    || {{ annotation_quality.percent('wrong_boundary_rate') }}
                    || '% other ends. '
                    || coalesce({{ annotation_quality.percent('extra_rate') }}, 0)
                    || '% of their own spans are extra.'
                when leniency is null
                then
                    'all options together, they differ from the other evidence ' || coalesce(
                        {{ annotation_quality.figure(annotation_quality.ratio('loss', 'peer_loss'), 1) }},
                        'about 1'
                    )
                    || ' times as much as the median worker would.'
                else
                    'their ratings are about '
                    || {{ annotation_quality.figure('sqrt(loss)') }}
                    || ' from the other evidence, where the median worker would be '
                    || coalesce({{ annotation_quality.figure('sqrt(peer_loss)') }}, '0')
                    || '.'
            end
            || case
                when
                    leniency is not null
                    and action = 'retrain'
                    and informedness < {{ limits.behind_informedness_ratio }} * usual_informedness
                then
                    ' They use too little of the scale: their ratings move '
                    || {{ annotation_quality.percent(annotation_quality.ratio('informedness', 'usual_informedness')) }}
                    || '% as far.'
                when is_lenient_or_harsh
                then
                    ' They rate '
                    || {{ annotation_quality.figure('abs(own_leniency)') }}
                    || case when own_leniency > 0 then ' higher' else ' lower' end
                    || ' than that worker, which the best values correct.'
                when missed_rate is not null
                then ''
                when leniency is null and action in ('remove', 'retrain')
                then
                    ' They tick too '
                    || case when surplus > 0 then 'many' else 'few' end
                    || ' options, by '
                    || {{ annotation_quality.figure('abs(surplus)') }}
                    || ' a task.'
                else ''
            end
    end as action_reason
from decided
