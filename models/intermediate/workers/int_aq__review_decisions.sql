-- One row per reviewed worker: what to do, by their acceptance rate alone. Where nothing is ever rejected,
-- approval is a formality and shows nothing.
{% set limits = annotation_quality.limits() %}

with
    reviews as (select * from {{ ref('int_aq__worker_reviews') }} where is_whole_project and has_rejections),

    peers as (
        select question_key, {{ annotation_quality.median('acceptance_rate') }} as usual_rate
        from reviews
        where n_decisions >= {{ limits.judge_min_answers }}
        group by question_key
    )

select
    reviews.worker_key,
    n_decisions,
    case
        when n_decisions < {{ limits.judge_min_answers }}
        then 'needs_evidence'
        when
            n_decisions >= {{ limits.remove_min_answers }}
            and acceptance_rate
            < {{ annotation_quality.ratio(1, 'greatest(n_classes, 2)') }}
            + {{ limits.guessing_acceptance_gap }}
            and 1 - {{ annotation_quality.wilson('acceptance_rate', 'n_decisions', limits.remove_z) }}
            > {{ limits.far_more_errors_ratio }} * (1 - usual_rate)
        then 'remove'
        when
            {{ annotation_quality.wilson('acceptance_rate', 'n_decisions', limits.behind_accuracy_z) }}
            < usual_rate - {{ limits.behind_accuracy_gap }}
        then 'retrain'
        when
            {{ annotation_quality.wilson('acceptance_rate', 'n_decisions', -limits.sound_z) }} >= greatest(
                usual_rate - {{ limits.sound_accuracy_gap }},
                {{ annotation_quality.ratio(1, 'greatest(n_classes, 2)') }}
            )
        then 'keep'
        else 'needs_evidence'
    end as action,
    'Reviewers accepted '
    || {{ annotation_quality.percent('acceptance_rate') }}
    || '% of '
    || n_reviewed
    || ' answers'
    || coalesce(', where the median worker has ' || {{ annotation_quality.percent('usual_rate') }} || '%', '')
    || '.' as action_reason
from reviews
inner join {{ ref('int_aq__worker_questions') }} as questions on reviews.worker_key = questions.worker_key
left join peers on reviews.question_key = peers.question_key
