{# A var's checked value, by the rules of aq_lib/settings.py. While dbt parses, a bad value gives the default, so it cannot break other models. #}
{% macro setting(name) %}
    {% set rule = annotation_quality.setting_rules()[name] %}
    {# Rendered, a ref() or source() would make every model and hook that asks depend on it. #}
    {% set written = annotation_quality.written_settings().get(name) if rule.kind == 'text' %}
    {% if annotation_quality.named_relation(written) %} {{ return(written.strip('{} ')) }} {% endif %}
    {% set value = var(name, none) %}
    {% set default = run_started_at.strftime('%Y-%m-%d') if rule.kind == 'date' else rule.default %}
    {% if value is none or value == rule.get('word') %} {{ return(default) }} {% endif %}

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
        {{ return(default) }}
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

{#
    In place of config(). `state:modified` does not see a changed var, but it does see a changed config. Of a
    config() that stands in the model itself, dbt 1.12 compares only the text.
#}
{% macro config_with_settings() %}
    {{ config(meta={'aq_settings': local_md5(annotation_quality.written_settings() | dictsort | string)}, **kwargs) }}
{% endmacro %}

{# What `Settings` in aq_lib/settings.py is made from. The files are read before an export's questions are known. #}
{% macro python_settings(is_first) %}
    {% set rules, files = annotation_quality.setting_rules(), {} %}
    {% set given = {
    'annotations': annotation_quality.input_name('aq_annotations'), 'as_of': annotation_quality.setting('aq_as_of'), 'files': files,
    'questions': annotation_quality.written_questions() if is_first else annotation_quality.declared_questions(),
    'slices': annotation_quality.setting('aq_slices') | unique | list, 'gates': annotation_quality.gate_limits(),
} %}
    {% for name in annotation_quality.written_settings() if name in rules %}
        {% if rules[name].kind != 'text' %}
            {% do given.setdefault(name[3:], annotation_quality.setting(name)) %}
        {% elif is_first and annotation_quality.is_file(annotation_quality.input_name(name)) %}
            {% do files.update({name: annotation_quality.input_name(name)}) %}
        {% endif %}
    {% endfor %}
    {% do given.update(build=annotation_quality.build_facts()) if execute and model.name == 'int_aq__review' %}
    {{ return(tojson(given)) }}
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
    {% for name in annotation_quality.written_settings() %}
        {% if name not in known %}
            {% do annotation_quality.stop(name ~ ' is not a setting. Correct it to one of: ' ~ known | sort | join(', ') ~ '.') %}
        {% endif %}
        {% do annotation_quality.setting(name) %}
    {% endfor %}

    {% do annotation_quality.gate_limits() %}
    {% do annotation_quality.written_questions() %}
    {% do annotation_quality.slice_columns() %}
    {% for name, price in annotation_quality.setting('aq_costs').items() if name not in ['vote', 'expert_label'] or not 0 <= price | float(-1) < 1e12 %}
        {% do annotation_quality.stop('aq_costs has %s: %s, but it must look like {vote: 0.05, expert_label: 1}.' % (name, price)) %}
    {% endfor %}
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
        {% set is_on_read_data = model.get('name', '').startswith('stg_aq__') and model.name != ('stg_aq__files' if target.type == 'duckdb' else 'stg_aq__settings') %}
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
