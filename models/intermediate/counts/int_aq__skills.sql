-- One row per scope and worker: scores against controls, verdicts and experts, and the blended skills.
{% set sides = {'control': 'vote_vs_control', 'mv': 'vote_vs_verdict', 'expert': 'vote_vs_expert', 'own': 'vote_vs_own_vote'} %}
{% set skill_metric = annotation_quality.setting('aq_skill_metric') %}
with
    scores as (
        {{ annotation_quality.overall_scores(ref('int_aq__worker_classes'), 'scope_key, comparison, worker_key') }}
    ),

    side_by_side as (
        select
            scope_key,
            worker_key
            {% for side, comparison in sides.items() %}
                {% for column in ['n_answers', 'n_right', 'accuracy', 'balanced_accuracy', 'macro_f1', 'mcc'] %}
                    ,
                    max(
                        case when comparison = '{{ comparison }}' then {{ column }} end
                    ) as {{ side }}_{{ column }}
                {% endfor %}
            {% endfor %}
        from scores
        group by scope_key, worker_key
    ),

    voted as (
        select scope_key, worker_key, sum(n) as n_votes
        from {{ annotation_quality.in_scopes(ref('int_aq__worker_votes')) }} as scoped
        where round = 1
        group by scope_key, worker_key
    ),

    parts as (
        select
            *,
            coalesce(control_n_answers, 0)
            >= {{ annotation_quality.setting('aq_min_control_answers') }} as has_enough_controls,
            (coalesce(mv_n_right, 0) + 1) / (coalesce(mv_n_answers, 0) + 2) as mv_smoothed,
            (control_n_right + 1) / (control_n_answers + 2) as control_smoothed
        from side_by_side
        full join voted using (scope_key, worker_key)
        inner join
            (select scope_key, question_key, is_whole_project from {{ ref('int_aq__scopes') }}) as scopes
            using (scope_key)
    ),

    given as (
        select worker_key, min(skill) as skill
        from {{ ref('stg_aq__given_skills') }}
        where is_used
        group by worker_key
    ),

    whole_project as (
        select
            parts.worker_key,
            case
                when given.skill is not null
                then least(greatest(given.skill, 1e-6), 1 - 1e-6)
                when has_enough_controls
                then (mv_smoothed + control_smoothed) / 2
                else mv_smoothed
            end as smoothed_accuracy
        from parts
        left join given on parts.worker_key = given.worker_key
        where parts.is_whole_project
    )

select
    parts.*,
    case
        when not has_enough_controls
        then mv_{{ skill_metric }}
        else
            coalesce(
                (control_{{ skill_metric }} + mv_{{ skill_metric }}) / 2,
                control_{{ skill_metric }},
                mv_{{ skill_metric }}
            )
    end as skill,
    whole_project.smoothed_accuracy
from parts
inner join whole_project on parts.worker_key = whole_project.worker_key
