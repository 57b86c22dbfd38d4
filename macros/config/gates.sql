{# Built-in limits and aq_gates, checked. A later row overrides an earlier one; a NULL limit switches a gate off. #}
{% macro gate_limits() %}
    {% set catalogue, rules = annotation_quality.catalogue(), annotation_quality.gate_rules() %}
    {% set built_in = {} %}
    {% for name, gate in catalogue.headlines.items() if gate.built_in_limit is not none %}
        {% do built_in.update({name: gate.built_in_limit}) %}
    {% endfor %}

    {% set rows = [] %}
    {% for project, question, gates in [(none, none, built_in)] + annotation_quality._gate_sections() %}
        {% set is_built_in = loop.first %}
        {% for name, limits in gates.items() %}
            {% set rule = rules.get(name) %}
            {% if not rule %}
                {% do annotation_quality.stop(
                    'aq_gates: ' ~ name ~ ' is not a gate. The usual gates are: ' ~ catalogue.headlines | join(', ')
                    ~ '. docs/catalogue.md lists the others.'
                ) %}
            {% elif not rule.kinds and limits is not mapping %}
                {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' needs a label, as in {' ~ name ~ ': {spam: 0.9} }.') %}
            {% else %}
                {% set metric, is_per_label = catalogue.metrics[rule.metric], rule.label_kinds and limits is mapping %}
                {% for label, written in (limits if is_per_label else {none: limits}).items() %}
                    {% set limit = written | float(written) if written is string else written %}
                    {% set expected = limit is not none and annotation_quality.unmet_rule(limit, {'kind': 'number', 'min': 0 if metric.is_error else metric.lowest, 'max': metric.highest}) %}
                    {% if expected %}
                        {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' is ' ~ limit ~ ', but it must be ' ~ expected ~ '.') %}
                    {% endif %}
                    {% do rows.append([
                        rows | length, project, question, name, label, limit, metric.is_error, is_built_in, rule.comparison, rule.metric,
                        ',' ~ (rule.label_kinds if is_per_label else rule.kinds) | join(',') ~ ',',
                    ]) %}
                {% endfor %}
            {% endif %}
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


{% macro gate_limit_rows() %}
    {{ annotation_quality.constant_rows({
        'precedence': 'integer', 'project': 'string', 'question': 'string', 'name': 'string', 'label': 'string', 'threshold': 'double',
        'is_upper_limit': 'boolean', 'is_built_in': 'boolean', 'comparison': 'string', 'metric': 'string', 'kinds': 'string',
    }, annotation_quality.gate_limits()) }}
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
{% macro armed(rows) %}
    {% if execute and flags.WHICH in ['build', 'test', 'retry'] %}
        {% set is_disarmed = config.get('severity') | lower != 'error' or config.get('error_if') != '!= 0' %}
        {% set own = (adapter.config.data_tests or {}).get('annotation_quality') or {} %}
        {% if is_disarmed and not modules.re.search('severity|error_if', own | string) and run_query(rows ~ ' limit 1') | length %}
            {% do annotation_quality.stop(
                model.name ~ ' has failed. The severity that your project sets for all tests does not apply to it. '
                ~ 'To have it only warn, set +severity: warn under data_tests: annotation_quality: in dbt_project.yml.'
            ) %}
        {% endif %}
    {% endif %}
    {{ rows }}
{% endmacro %}
