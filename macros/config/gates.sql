{# Built-in limits and aq_gates, checked. A later row overrides an earlier one; a NULL limit switches a gate off. #}
{% macro gate_limits() %}
    {% set given = annotation_quality.setting('aq_gates') %}
    {% set by_project = given.get('projects') or {} %}
    {% if by_project is not mapping or by_project.values() | reject('mapping') | list %}
        {% do annotation_quality.stop('aq_gates: projects must look like {projects: {my_project: {fleiss_kappa: 0.6} } }.') %}
        {{ return([]) }}
    {% endif %}

    {% set catalogue = annotation_quality.catalogue() %}
    {% set headline, per_label = catalogue.headlines, catalogue.label_gates %}
    {% set built_in = {} %}
    {% for name, gate in headline.items() if gate.built_in_limit is not none %}
        {% do built_in.update({name: gate.built_in_limit}) %}
    {% endfor %}

    {% set rows = [] %}
    {% for project, gates in [(none, built_in), (none, given)] + by_project.items() | list %}
        {% set is_built_in = loop.first %}
        {% for name, limits in gates.items() if name != 'projects' or project is not none %}
            {% if name not in headline and name not in per_label %}
                {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' is not a gate. The gates are: ' ~ (headline | list + per_label | list) | join(', ') ~ '.') %}
            {% elif name in per_label and limits is not mapping %}
                {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' needs a label, as in {' ~ name ~ ': {spam: 0.9} }.') %}
            {% else %}
                {% for label, written in (limits if name in per_label else {none: limits}).items() %}
                    {% set limit = written | float(written) if written is string else written %}
                    {% set gate = headline.get(name) or per_label[name] %}
                    {% set expected = limit is not none and annotation_quality.unmet_rule(limit, {'kind': 'number', 'min': catalogue.metrics[gate.metric].lowest, 'max': 1}) %}
                    {% if expected %}
                        {% do annotation_quality.stop('aq_gates: ' ~ name ~ ' is ' ~ limit ~ ', but it must be ' ~ expected ~ '.') %}
                    {% endif %}
                    {% do rows.append([rows | length, project, name, label, limit, is_built_in, gate.comparison, gate.metric]) %}
                {% endfor %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{% macro gate_limit_rows() %}
    {{ annotation_quality.constant_rows({
        'precedence': 'integer', 'project': 'string', 'name': 'string', 'label': 'string', 'threshold': 'double',
        'is_built_in': 'boolean', 'comparison': 'string', 'metric': 'string',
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
