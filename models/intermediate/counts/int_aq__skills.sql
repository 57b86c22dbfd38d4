-- One row per scope and worker: scores against controls, verdicts and experts, and the blended skills.
{% set aq = annotation_quality %}
{% set sides = {'control': 'vote_vs_control', 'mv': 'vote_vs_verdict', 'expert': 'vote_vs_expert', 'own': 'vote_vs_own_vote'} %}
{% set metric = aq.setting('aq_skill_metric') %}
{% set favourite = aq.min_by('n_reference', aq.packed('-n_assigned', 'label_key')) %}
with
    classes as ({{ aq.class_scores(ref('int_aq__worker_classes')) }}),
    scores as (
        {{ aq.overall_scores(
    'classes', 'scope_key, comparison, worker_key', 'sum(n_assigned) - max(n_assigned) as n_other_answers, sum(n_reference) - %s as n_others_due' % favourite
) }}
    ),
    side_by_side as (
        select
            scope_key,
            worker_key,
            max(case when comparison = 'votes' then n_answers end) as n_votes
            {% for side, comparison in sides.items() %}
                {% for column in ['n_answers', 'n_right', 'accuracy', 'balanced_accuracy', 'macro_f1', 'mcc'] %}
                    ,
                    max(
                        case when comparison = '{{ comparison }}' then {{ column }} end
                    ) as {{ side }}_{{ column }}
                {% endfor %}
            {% endfor %}
            -- Beside their favourite answer. Votes are the better witness, since controls can be wrong.
            {% for column in ['n_other_answers', 'n_others_due'] %}
                ,
                coalesce(
                    max(case when comparison = '{{ sides.mv }}' then {{ column }} end),
                    max(case when comparison = '{{ sides.control }}' then {{ column }} end)
                ) as {{ column }}
            {% endfor %}
        from scores
        group by scope_key, worker_key
    ),
    parts as (
        select
            *,
            coalesce(control_n_answers, 0)
            >= {{ aq.setting('aq_min_control_answers') }} as has_enough_controls,
            (coalesce(mv_n_right, 0) + 1) / (coalesce(mv_n_answers, 0) + 2) as mv_smoothed,
            (control_n_right + 1) / (control_n_answers + 2) as control_smoothed
        from side_by_side
        inner join
            (select scope_key, question_key, is_whole_project from {{ ref('int_aq__scopes') }}) as scopes
            using (scope_key)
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
        left join {{ aq.part('stg_aq__problems', 'skills') }} as given on parts.worker_key = given.worker_key
        where parts.is_whole_project
    )
select
    parts.*,
    case
        when has_enough_controls
        then coalesce((control_{{ metric }} + mv_{{ metric }}) / 2, control_{{ metric }}, mv_{{ metric }})
        else mv_{{ metric }}
    end as skill,
    whole_project.smoothed_accuracy
from parts
inner join whole_project on parts.worker_key = whole_project.worker_key
