{# The codes of aq_input_warnings. docs/warnings.md explains them. #}
{% macro warning_codes() %}
    {{ return([
        'repeated_answers', 'empty_answers', 'missing_ids', 'work_set_aside', 'no_first_round', 'stray_times',
        'unknown_status', 'targeted_in_later_round', 'late_repeats', 'no_periods',
        'undeclared_labels', 'no_answer_as_label', 'label_of_one_worker', 'control_label_unused', 'expert_label_unused',
        'unmatched_expert_labels', 'conflicting_expert_labels', 'audit_not_random', 'relabelled_beside_audit',
        'unmatched_skills', 'unmatched_labels', 'partial_scale', 'numeric_scale', 'unmatched_question_labels', 'id_spellings', 'rounded_ids', 'republished_tasks', 'worker_in_two_sets', 'layout_in_doubt', 'bad_spans', 'unnamed_items', 'expert_order_unknown',
    ]) }}
{% endmacro %}


{# SQL that says whether the user has checked the doubt with this code. #}
{% macro is_accepted(code) -%}
    (
        {{ code }} in (
            '{{ annotation_quality.setting("aq_accept_warnings") | select("in", annotation_quality.warning_codes()) | join("',
            '") }}'
        )
    )
{%- endmacro %}
