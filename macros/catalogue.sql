{# Each comparison, with the reason that its metrics give when it has no data. #}
{% macro comparisons() %}
    {{ return({
        'vote_vs_control': 'no control answers',
        'vote_vs_verdict': 'no task has two or more votes',
        'vote_vs_expert': 'no random expert labels',
        'verdict_vs_expert': 'no random expert labels',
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
    }) }}
{% endmacro %}


{# Every row of aq_metrics that a period can have, with the reasons for NULL: without data, and with it. #}
{% macro metric_catalogue() %}
    {% set rows = [] %}
    {% for comparison, no_data in annotation_quality.comparisons().items() %}
        {% for metric in annotation_quality.overall_metrics() %}
            {% do rows.append([comparison, metric, false, no_data, 'the reference has only one class']) %}
        {% endfor %}
        {% for metric in annotation_quality.class_metrics() %}
            {% set undefined = {'precision': 'the label was never assigned', 'recall': 'the label is never the reference'} %}
            {% do rows.append([comparison, metric, true, no_data, undefined.get(metric, 'neither side uses the label')]) %}
        {% endfor %}
    {% endfor %}
    {% for metric in ['percent_agreement', 'fleiss_kappa', 'krippendorff_alpha', 'gwet_ac1', 'credibility', 'consistency', 'tie_rate'] %}
        {% do rows.append(['votes', metric, false, 'no task has two or more votes', 'every vote is the same label']) %}
    {% endfor %}
    {% do rows.append(['votes', 'prevalence', true, 'no votes', none]) %}
    {% do rows.append(['votes', 'mean_skill', false, 'no worker has a skill', none]) %}
    {{ annotation_quality.constant_rows(
        {'comparison': 'string', 'metric': 'string', 'is_per_label': 'boolean', 'no_data_reason': 'string', 'undefined_reason': 'string'}, rows
    ) }}
{% endmacro %}
