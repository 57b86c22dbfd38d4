{# aq_gates, checked, as `Limit`s of aq_lib/settings.py. A later one overrides an earlier one. #}
{% macro gate_limits() %}
    {% set rows = [] %}
    {% for project, question, gates in annotation_quality._gate_sections() if gates %}
        {% set rules = annotation_quality.gate_rules() %}
        {% for name, given in gates.items() %}
            {% set rule = rules.get(name) %}
            {% if not rule %}
                {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' is not a gate. The usual gates are: ' ~ annotation_quality.headline_metrics() | join(', ') ~ '. docs/reference/catalogue.md lists the others.') %}
            {% elif rule.needs_label and given is not mapping %}
                {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' needs a label, as in {' ~ name ~ ': {spam: 0.9} }.') %}
            {% endif %}
            {% for label, written in (given if rule.takes_label and given is mapping else {none: given}).items() %}
                {% set limit = written | float(written) if written is string else written %}
                {% set expected = limit is not none and annotation_quality.unmet_rule(limit, rule) %}
                {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' is ' ~ limit ~ ', but it must be ' ~ expected ~ '.') if expected %}
                {% set row = {'name': name, 'threshold': limit} %}
                {% for key, text in {'label': label, 'project': project, 'question': question}.items() if text is not none %}
                    {% do row.update({key: text | string}) %}
                {% endfor %}
                {% do rows.append(row) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}

{# The parts of aq_gates as project, question and limits, from the widest to the narrowest. #}
{% macro _gate_sections() %}
    {% set given, sections = annotation_quality.setting('aq_gates'), [] %}
    {% for project, gates in [(none, given)] + annotation_quality._nested_gates(given, 'projects') %}
        {% set nested = ['questions'] + ['projects'] * (project is none) %}
        {% do sections.append((project, none, dict(gates.items() | rejectattr(0, 'in', nested)))) %}
        {% for question, own in annotation_quality._nested_gates(gates, 'questions') %}
            {% do sections.append((project, question, own)) %}
        {% endfor %}
    {% endfor %}
    {{ return(sections | selectattr(1, 'none') | list + sections | rejectattr(1, 'none') | list) }}
{% endmacro %}

{% macro _nested_gates(gates, key) %}
    {% set nested = gates.get(key) or {} %}
    {% if nested is not mapping or nested.values() | reject('mapping') | list %}
        {% do annotation_quality.stop('aq_gates: ' ~ key ~ ' must look like {' ~ key ~ ': {my_' ~ key[:-1] ~ ': {fleiss_kappa: 0.6} } }.') %}
        {{ return([]) }}
    {% endif %}
    {{ return(nested.items() | list) }}
{% endmacro %}

{# Of a row of aq_gates: whether it fails the build. #}
{% macro gate_blocks() -%}
    (
        is_tested
        and not is_built_in
        and status in ('fail'{{ ", 'inconclusive'" if annotation_quality.setting('aq_strict') }})
    )
{%- endmacro %}

{#
The rows of a test that must fail the build. A project's own `+severity: warn` reaches every package's tests,
and would turn the gates off unasked, so the test then raises instead. Set under `annotation_quality:`, it holds.
#}
{% macro failing_rows(rows) %}
    {% if execute and flags.WHICH in ['build', 'test', 'retry'] %}
        {% set only_warns = config.get('severity') | lower != 'error' or config.get('error_if') != '!= 0' %}
        {% if only_warns and not annotation_quality.sets_our_tests_severity() and run_query(rows ~ ' limit 1') | length %}
            {% do annotation_quality.stop(
    model.name ~ ' has failed. The severity that your project sets for all tests does not apply to it. '
    ~ 'To have it only warn, set +severity: warn under data_tests: annotation_quality: in dbt_project.yml.'
) %}
        {% endif %}
    {% endif %}
    {{ rows }}
{% endmacro %}
