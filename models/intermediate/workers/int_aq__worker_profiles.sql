-- One row per scope and worker who has a used or rejected answer, or whose pages all expired: all that is
-- known of them.
{% set sides = {'control': 'vote_vs_control', 'mv': 'vote_vs_verdict', 'expert': 'vote_vs_expert'} %}
{% set span_errors = ['missed_rate', 'wrong_label_rate', 'wrong_boundary_rate', 'extra_rate'] %}
{% set decided = {
    'worker_key': 'integer', 'n_judged': 'double', 'informedness': 'double', 'leniency': 'double', 'noise': 'double',
    'is_lenient_or_harsh': 'boolean', 'is_single_answer': 'boolean', 'action': 'string', 'action_reason': 'string',
} %}
with
    graded as (
        select
            scope_key,
            worker_key
            {% for side, comparison in sides.items() %}
                {% for column in ['n', 'mae', 'micro_f1', 'span_precision', 'span_recall', 'span_f1'] %}
                    ,
                    max(
                        case when comparison = '{{ comparison }}' then {{ column }} end
                    ) as {{ side }}_{{ column }}
                {% endfor %}
            {% endfor %}
        from {{ annotation_quality.graded_rows('scores') }} as scores
        group by scope_key, worker_key
    ),

    graded_decisions as (
        {{ 'select * from ' ~ ref('int_aq__graded_decisions') if annotation_quality.graded_kinds() else annotation_quality.constant_rows(dict(decided, **dict.fromkeys(span_errors, 'double')), []) }}
    ),

    decisions as (
        select worker_key, n_judged, informedness, action, action_reason
        from {{ ref('int_aq__worker_decisions') }}
        union all
        select worker_key, n_judged, informedness, action, action_reason
        from graded_decisions
    ),

    listed as (
        select scope_key, worker_key
        from {{ ref('int_aq__skills') }}
        union
        select scope_key, worker_key
        from graded
        union
        select scope_key, worker_key
        from {{ ref('int_aq__worker_pace') }}
        where is_often_overdue
        union
        select scope_key, worker_key
        from {{ ref('int_aq__worker_reviews') }}
        where acceptance_rate < 1
    )

select
    listed.scope_key,
    listed.worker_key,
    cast(coalesce(skills.n_votes, 0) as bigint) as n_votes,
    cast(coalesce(skills.control_n_answers, graded.control_n, 0) as bigint) as n_control,
    cast(coalesce(skills.expert_n_answers, graded.expert_n, 0) as bigint) as n_expert,
    {% for side in ['control', 'mv'] %}
        {% for metric in ['accuracy', 'balanced_accuracy', 'macro_f1', 'mcc'] %}
            skills.{{ side }}_{{ metric }},
        {% endfor %}
    {% endfor %}
    skills.expert_accuracy,
    skills.skill,
    case
        when {{ annotation_quality.is_choice('skills.question_key') }} then skills.smoothed_accuracy
    end as smoothed_accuracy,
    {% for side in sides %}
        graded.{{ side }}_mae, graded.{{ side }}_micro_f1, graded.{{ side }}_span_f1,
    {% endfor %}
    graded.expert_span_precision,
    graded.expert_span_recall,
    {% for name in span_errors %} traits.{{ name }}, {% endfor %}
    sides.value as position_bias,
    sides.ci_low as position_bias_ci_low,
    sides.ci_high as position_bias_ci_high,
    sides.is_biased as is_position_biased,
    traits.leniency,
    traits.noise,
    coalesce(traits.is_lenient_or_harsh, false) as is_lenient_or_harsh,
    cast(coalesce(skills.own_n_answers, 0) as bigint) as n_repeated,
    skills.own_accuracy as self_agreement,
    pace.seconds_per_task,
    pace.is_too_fast,
    coalesce(pace.is_often_overdue, false) as is_often_overdue,
    coalesce(habits.is_volume_outlier, false) as is_volume_outlier,
    coalesce(traits.is_single_answer, habits.is_single_answer, false) as is_single_answer,
    habits.is_control_gamer,
    drift.drift is not null as is_drifting,
    drift.drift,
    accuracies.estimated_accuracy,
    accuracies.ci_low as estimated_accuracy_ci_low,
    accuracies.ci_high as estimated_accuracy_ci_high,
    decisions.informedness,
    coalesce(reviews.n_reviewed, 0) as n_reviewed,
    reviews.acceptance_rate,
    reviews.ci_low as acceptance_rate_ci_low,
    reviews.ci_high as acceptance_rate_ci_high,
    greatest(coalesce(decisions.n_judged, 0), coalesce(reviewed.n_decisions, 0)) as n_checked,
    -- The model and the reviewers are two witnesses. The graver finding stands.
    case
        {% for action in ['remove', 'retrain', 'keep'] %}
            when '{{ action }}' in (decisions.action, reviewed.action) then '{{ action }}'
        {% endfor %}
        else 'needs_evidence'
    end as action,
    coalesce(
        nullif(
            {{ annotation_quality.joined_texts(' ', ["case when decisions.action != 'needs_evidence' or coalesce(reviewed.action, 'needs_evidence') = 'needs_evidence' then decisions.action_reason end", 'reviewed.action_reason']) }},
            ''
        ),
        'None of their answers can be checked against another vote, a control, an expert or a review.'
    ) as action_reason
from listed
left join decisions on listed.worker_key = decisions.worker_key
left join {{ ref('int_aq__worker_decisions') }} as accuracies on listed.worker_key = accuracies.worker_key
left join graded_decisions as traits on listed.worker_key = traits.worker_key
left join
    {{ annotation_quality.position_biases() }} as sides
    on listed.scope_key = sides.scope_key
    and listed.worker_key = sides.worker_key
left join graded on listed.scope_key = graded.scope_key and listed.worker_key = graded.worker_key
left join {{ ref('int_aq__review_decisions') }} as reviewed on listed.worker_key = reviewed.worker_key
{% for name, source in [('reviews', 'worker_reviews'), ('skills', 'skills'), ('pace', 'worker_pace'), ('habits', 'worker_habits'), ('drift', 'worker_drift')] %}
    left join
        {{ ref('int_aq__' ~ source) }} as {{ name }}
        on listed.scope_key = {{ name }}.scope_key
        and listed.worker_key = {{ name }}.worker_key
{% endfor %}
