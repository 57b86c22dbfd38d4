{# The findings of every subject, each with its `place` in the diagnosis. Codes are stable; the words are not. #}
{% macro all_findings() %}
    {% set most_urgent_first = [
    'input_in_doubt', 'stale_data', 'latest_period_fails', 'unconnected_items', 'one_answer', 'only_models', 'thin_evidence', 'suspect_controls', 'crowd_against_controls', 'low_control_accuracy',
    'controls_easier_than_tasks', 'low_shipped_accuracy', 'no_better_than_constant', 'low_agreement', 'rare_class', 'weak_slice', 'weak_options', 'span_errors', 'position_bias', 'low_expert_accuracy', 'missed_class', 'unstable_verdicts', 'changed',
    'flagged_workers', 'guessing_workers', 'uneven_leniency', 'many_ties', 'open_ranks', 'controls_too_easy', 'controls_overexposed', 'controls_unlike_tasks',
    'accuracy_unmeasured', 'audit_outranks_agreement', 'failed_gate', 'unmeasured_gate', 'open_gate',
] %}

    select
        found.*,
        case
            code {% for code in most_urgent_first %} when '{{ code }}' then {{ loop.index }} {% endfor %}
        end as place
    from
        (
            {% for subject in ['quality', 'control', 'worker', 'change', 'gate'] + ['graded'] * (annotation_quality.graded_kinds() | length > 0) + ['pair'] * annotation_quality.uses_kind('pairwise') + ['slice'] * (annotation_quality.slice_columns() | length > 0) %}
                select scope_key, code, diagnosis, advice
                from {{ ref('int_aq__' ~ subject ~ '_findings') }} {{ 'union all' if not loop.last }}
            {% endfor %}
        ) as found
{% endmacro %}
