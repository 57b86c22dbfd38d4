{# Each comparison, with the reason that its metrics give when it has no data. #}
{% macro comparisons() %}
    {{ return({
        'vote_vs_control': 'no control answers',
        'vote_vs_verdict': 'no task has two or more votes',
        'vote_vs_expert': 'no random expert labels',
        'verdict_vs_expert': 'no random expert labels',
        'reannotation_vs_original': 'no task was annotated again',
    }) }}
{% endmacro %}


{# The scorecard's metric columns, which are also the gates: name to comparison and metric. #}
{% macro headline_metrics() %}
    {{ return({
        'control_accuracy': ['vote_vs_control', 'accuracy'],
        'control_mcc': ['vote_vs_control', 'mcc'],
        'expert_accuracy': ['verdict_vs_expert', 'accuracy'],
        'expert_mcc': ['verdict_vs_expert', 'mcc'],
        'mv_accuracy': ['vote_vs_verdict', 'accuracy'],
        'mv_mcc': ['vote_vs_verdict', 'mcc'],
        'fleiss_kappa': ['votes', 'fleiss_kappa'],
        'krippendorff_alpha': ['votes', 'krippendorff_alpha'],
        'consistency': ['votes', 'consistency'],
        'credibility': ['votes', 'credibility'],
        'longitudinal_kappa': ['reannotation_vs_original', 'fleiss_kappa'],
    }) }}
{% endmacro %}


{# The metrics that only a project with an ordered scale has. #}
{% macro ordered_metrics() %} {{ return(['ordinal_alpha', 'quadratic_kappa']) }} {% endmacro %}


{# Every row of aq_metrics that a period can have, with the reasons for NULL: without data, and with it. #}
{% macro metric_catalogue() %}
    {% set rows = [] %}
    {% for comparison, no_data in annotation_quality.comparisons().items() %}
        {% for metric in annotation_quality.overall_metrics() %}
            {% do rows.append([comparison, metric, false, no_data, 'the reference has only one class']) %}
        {% endfor %}
        {% do rows.append([comparison, 'quadratic_kappa', false, no_data, 'both sides have one and the same position']) %}
        {% for metric in annotation_quality.class_metrics() %}
            {% set undefined = {'precision': 'the label was never assigned', 'recall': 'the label is never the reference'} %}
            {% do rows.append([comparison, metric, true, no_data, undefined.get(metric, 'neither side uses the label')]) %}
        {% endfor %}
    {% endfor %}
    {% set no_reannotation = annotation_quality.comparisons().reannotation_vs_original %}
    {% do rows.append(['reannotation_vs_original', 'fleiss_kappa', false, no_reannotation, 'every verdict is the same label']) %}
    {% for metric in ['percent_agreement', 'fleiss_kappa', 'krippendorff_alpha', 'gwet_ac1', 'credibility', 'consistency', 'tie_rate'] %}
        {% do rows.append(['votes', metric, false, 'no task has two or more votes', 'every vote is the same label']) %}
    {% endfor %}
    {% for metric in annotation_quality.ordered_metrics() %}
        {% do rows.append(['votes', metric, false, 'no task has two or more votes', 'every vote has the same position']) %}
    {% endfor %}
    {% do rows.append(['verdict_vs_expert', 'corrected_prevalence', true, 'no random expert labels', none]) %}
    {% do rows.append(['votes', 'prevalence', true, 'no votes', none]) %}
    {% do rows.append(['votes', 'mean_skill', false, 'no worker has a skill', none]) %}
    {{ annotation_quality.constant_rows(
        {'comparison': 'string', 'metric': 'string', 'is_per_label': 'boolean', 'no_data_reason': 'string', 'undefined_reason': 'string'}, rows
    ) }}
{% endmacro %}


{# An aggregate over aq_metrics: one column of one metric, which `key` gives as comparison and metric. #}
{% macro metric_column(key, column) %}
    {{ return("max(case when comparison = '" ~ key[0] ~ "' and metric = '" ~ key[1] ~ "' then " ~ column ~ ' end)') }}
{% endmacro %}
