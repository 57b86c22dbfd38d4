-- One row per project, period and rule of macros/diagnosis.sql that applies to it.
{{ config(materialized='view') }}

with
    evidence as (
        select
            *,
            n_labels_given = 1 and n_answers > 1 as is_one_answer,
            greatest(fleiss_kappa_n, control_accuracy_n, expert_accuracy_n) < 20 as is_thin,
            coalesce(
                control_accuracy < coalesce(control_accuracy_limit, 0.8) and control_accuracy_high < 0.9,
                false
            ) as is_low_on_controls,
            coalesce(control_accuracy >= 0.85 and control_accuracy_low >= 0.6, false) as is_high_on_controls,
            coalesce(
                fleiss_kappa < coalesce(fleiss_kappa_limit, 0.4) and fleiss_kappa_n >= 20, false
            ) as is_low_on_agreement,
            coalesce(
                mv_accuracy > control_accuracy_high and mv_accuracy >= 0.8 and fleiss_kappa >= 0.2, false
            ) as agrees_beyond_controls
        from {{ ref('int_aq__evidence') }}
    )

{% for condition, diagnosis, advice in annotation_quality.diagnosis_rules() %}
    select project, period, {{ loop.index }} as place, {{ diagnosis }} as diagnosis, {{ advice }} as advice
    from evidence
    where {{ condition }} {{ 'union all' if not loop.last }}
{% endfor %}
