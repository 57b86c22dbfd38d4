-- One row per scope and finding. Codes are stable, so tests and dashboards can rely on them; words are not.
{% set most_urgent_first = [
    'stale_data', 'one_answer', 'thin_evidence', 'suspect_controls', 'crowd_against_controls', 'low_control_accuracy',
    'controls_easier_than_tasks', 'low_agreement', 'low_expert_accuracy', 'missed_class', 'unstable_verdicts', 'changed',
    'flagged_workers', 'guessing_workers', 'many_ties', 'controls_too_easy', 'controls_overexposed', 'controls_unlike_tasks',
    'accuracy_unmeasured', 'failed_gate', 'unmeasured_gate', 'open_gate',
] %}

with
    found as (
        {% for subject in ['quality', 'control', 'worker', 'change', 'gate'] %}
            select scope_key, code, diagnosis, advice
            from {{ ref('int_aq__' ~ subject ~ '_findings') }} {{ 'union all' if not loop.last }}
        {% endfor %}
    )

select
    *,
    case
        code {% for code in most_urgent_first %} when '{{ code }}' then {{ loop.index }} {% endfor %}
    end as place
from found
