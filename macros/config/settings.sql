{# Every var of the package: its default and the values it takes. docs/settings.md explains them. #}
{% macro setting_rules() %}
    {{ return({
        'aq_annotations': {'kind': 'text'},
        'aq_expert_labels': {'kind': 'text'},
        'aq_labels': {'kind': 'text'},
        'aq_worker_skills': {'kind': 'text'},
        'aq_columns': {'kind': 'mapping', 'default': {}},
        'aq_questions': {'kind': 'mapping', 'default': {}, 'word': 'auto'},
        'aq_slices': {'kind': 'list', 'default': []},
        'aq_missing_labels': {'kind': 'list', 'default': []},
        'aq_date_order': {'kind': 'choice', 'of': ['day_first', 'month_first']},
        'aq_period': {'kind': 'choice', 'of': ['batch', 'day', 'week', 'month']},
        'aq_as_of': {'kind': 'date', 'default': run_started_at.strftime('%Y-%m-%d')},
        'aq_round_gap_days': {'kind': 'number', 'min': 0.001, 'max': 10000},
        'aq_accept_warnings': {'kind': 'list', 'default': []},
        'aq_tempering': {'kind': 'number', 'default': 0.6, 'min': 0, 'max': 1},
        'aq_target_accuracy': {'kind': 'number', 'default': 0.9, 'min': 0, 'max': 1},
        'aq_beta': {'kind': 'number', 'default': 2, 'min': 0.01, 'max': 100},
        'aq_skill_metric': {'kind': 'choice', 'default': 'mcc', 'of': ['mcc', 'accuracy', 'balanced_accuracy', 'macro_f1']},
        'aq_min_control_answers': {'kind': 'whole number', 'default': 5, 'min': 1, 'max': 1000000},
        'aq_confidence': {'kind': 'number', 'default': 0.95, 'min': 0.5, 'max': 0.999},
        'aq_bootstrap_samples': {'kind': 'whole number', 'default': 2000, 'min': 100, 'max': 100000},
        'aq_seed': {'kind': 'whole number', 'default': 0, 'min': 0, 'max': 4294967295},
        'aq_gates': {'kind': 'mapping', 'default': {}},
        'aq_gate_period': {'kind': 'choice', 'default': 'all', 'of': ['all', 'latest']},
        'aq_max_age_days': {'kind': 'whole number', 'min': 0, 'max': 100000},
        'aq_strict': {'kind': 'flag', 'default': false},
        'aq_baseline_periods': {'kind': 'whole number', 'default': 4, 'min': 1, 'max': 100},
        'aq_false_alert_rate': {'kind': 'number', 'default': 0.01, 'min': 0.0001, 'max': 0.5},
        'aq_fail_on_alert': {'kind': 'flag', 'default': false},
        'aq_audit_rate': {'kind': 'number', 'default': 0.05, 'min': 0, 'max': 1},
        'aq_reannotation_rate': {'kind': 'number', 'default': 0.05, 'min': 0, 'max': 1},
        'aq_reannotation_days': {'kind': 'whole number', 'default': 60, 'min': 0, 'max': 10000},
        'aq_relabel_budget': {'kind': 'number', 'default': 0.05, 'min': 0, 'max': 1},
        'aq_min_shared_tasks': {'kind': 'whole number', 'default': 20, 'min': 1, 'max': 1000000},
        'aq_metricflow': {'kind': 'flag', 'default': false},
        'aq_time_spine': {'kind': 'flag', 'default': true},
        'aq_print_summary': {'kind': 'flag', 'default': true},
    }) }}
{% endmacro %}


{# A var's checked value. While dbt parses, a bad value gives the default, so it cannot break other models. #}
{% macro setting(name) %}
    {% set rule = annotation_quality.setting_rules()[name] %}
    {# Rendered, a ref() or source() would make every model and hook that asks depend on it. #}
    {% set written = annotation_quality.written_settings().get(name) if rule.kind == 'text' %}
    {% if annotation_quality.named_relation(written) %} {{ return(written.strip('{} ')) }} {% endif %}
    {% set value = var(name, none) %}
    {% if value is none or value == rule.get('word') %} {{ return(rule.get('default')) }} {% endif %}

    {# env_var() hands every value over as text. #}
    {% if value is string and rule.kind in ['number', 'whole number'] %}
        {% set value = value | float(value) %}
    {% elif value is string and rule.kind == 'flag' %}
        {% set value = {'true': true, 'false': false}.get(value | lower, value) %}
    {% elif rule.kind == 'date' %} {% set value = value | string %}
    {% endif %}

    {% set expected = annotation_quality.unmet_rule(value, rule) %}
    {% if expected %}
        {% do annotation_quality.stop(name ~ ' is ' ~ var(name) ~ ', but it must be ' ~ expected ~ '.') %}
        {{ return(rule.get('default')) }}
    {% endif %}
    {{ return(value | int if rule.kind == 'whole number' else value) }}
{% endmacro %}


{# What the value should have been, or none when it is fine. #}
{% macro unmet_rule(value, rule) %}
    {% if rule.kind in ['number', 'whole number'] %}
        {% set is_fine = value is number and value is not boolean and rule.min <= value <= rule.max
            and (rule.kind == 'number' or value == value | int) %}
        {{ return(none if is_fine else 'a ' ~ rule.kind ~ ' from ' ~ rule.min ~ ' to ' ~ rule.max) }}
    {% elif rule.kind == 'choice' %}
        {{ return(none if value in rule.of else 'one of ' ~ rule.of | join(', ')) }}
    {% elif rule.kind == 'date' %}
        {% set parts = modules.re.fullmatch('([12][0-9]{3})-(0[1-9]|1[0-2])-([0-3][0-9])', value) %}
        {% set is_fine = parts and (
            modules.datetime.date(parts[1] | int, parts[2] | int, 1) + modules.datetime.timedelta(parts[3] | int - 1)
        ).isoformat() == value %}
        {{ return(none if is_fine else 'a date such as 2026-01-31') }}
    {% endif %}
    {% set is_fine, expected = {
        'text': (value is string and value | trim, 'the name of one model or seed, or one file path or glob'),
        'flag': (value is boolean, 'true or false'),
        'mapping': (value is mapping, 'a mapping such as {name: value}'),
        'list': (value is sequence and value is not string and value is not mapping
            and value | reject('string') | list | length == 0, 'a list of quoted texts such as ["NA", "NULL"]'),
    }[rule.kind] %}
    {{ return(none if is_fine else expected) }}
{% endmacro %}


{% macro is_building() %} {{ return(flags.WHICH in ['build', 'run', 'retry']) }} {% endmacro %}


{# The package's vars as they were written, before dbt renders them. #}
{% macro written_settings() %}
    {% set project_vars, written = adapter.config.vars.to_dict(), {} %}
    {% for source in [project_vars, project_vars.get('annotation_quality') or {}, adapter.config.cli_vars] %}
        {% for name, value in source.items() if (name | string | lower)[:3] in ['aq_', 'aq-'] %}
            {% do written.update({name: value}) %}
        {% endfor %}
    {% endfor %}
    {{ return(written) }}
{% endmacro %}


{#
    In place of config(). `state:modified` does not see a changed var, but it does see a changed config. Of a
    config() that stands in the model itself, dbt 1.12 compares only the text.
#}
{% macro config_with_settings() %}
    {{ config(meta={'aq_settings': local_md5(annotation_quality.written_settings() | dictsort | string)}, **kwargs) }}
{% endmacro %}


{% macro check_settings() %}
    {# A package that is not set up yet must not break `dbt compile` or `dbt docs generate`. #}
    {% if not annotation_quality.input_name('aq_annotations') and not annotation_quality.is_building() %}
        {{ return('') }}
    {% endif %}
    {% do annotation_quality.check_engine() %}
    {% if annotation_quality.is_building() and not annotation_quality.has_own_materializations() %}
        {% do annotation_quality.stop(
            'Your dbt_project.yml sets +materialized for every package, but these models must be tables. Move that line under '
            ~ project_name ~ ': in its models section.'
        ) %}
    {% endif %}
    {% set known = annotation_quality.setting_rules() %}
    {% for name in annotation_quality.written_settings() if name not in known %}
        {% do annotation_quality.stop(name ~ ' is not a setting. Correct it to one of: ' ~ known | sort | join(', ') ~ '.') %}
    {% endfor %}
    {% for name in known %} {% do annotation_quality.setting(name) %} {% endfor %}
    {% do annotation_quality.gate_limits() %}
    {% do annotation_quality.written_questions() %}
    {% do annotation_quality.slice_columns() %}
    {% for code in annotation_quality.setting('aq_accept_warnings') if code not in annotation_quality.warning_codes() %}
        {% do annotation_quality.stop('aq_accept_warnings: ' ~ code ~ ' is not a warning. The codes are: ' ~ annotation_quality.warning_codes() | join(', ') ~ '.') %}
    {% endfor %}
    {% if not annotation_quality.input_name('aq_annotations') %}
        {% do annotation_quality.stop('No input is named. Set the var aq_annotations to your model, seed or file of task_id, worker_id and label.') %}
    {% endif %}
{% endmacro %}


{% macro stop(message) %}
    {% if execute %}
        {# A retry starts at the model that failed, on what the models before it read last time. #}
        {% set is_on_read_data = model.get('name', '').startswith('stg_aq__') and model.name != 'stg_aq__settings' %}
        {% set next_step = '\nThen run dbt build. dbt retry does not read the input again.' if is_on_read_data else '' %}
        {% set lines = [] %}
        {# A long value stands in the middle of its line, between the cause and the fix. #}
        {% set half = annotation_quality.limits().max_message_length // 2 %}
        {% for line in message.split('\n') %}
            {% do lines.append(line[:half] ~ ' … ' ~ line[-half:] if line | length > 2 * half else line) %}
        {% endfor %}
        {% do exceptions.raise_compiler_error('annotation_quality: ' ~ lines | join('\n') ~ next_step) %}
    {% endif %}
{% endmacro %}
