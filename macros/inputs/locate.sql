{# What an input var names. Stand-alone and with the var left out, the demo stands in. #}
{% macro input_name(input) %}
    {% set is_demo = project_name == 'annotation_quality' and var('aq_annotations', 'not set') == 'not set' %}
    {% set demo = {'aq_annotations': 'aq_demo_annotations', 'aq_expert_labels': 'aq_demo_expert_labels', 'aq_labels': 'aq_demo_labels'} %}
    {{ return(annotation_quality.setting(input) or (demo.get(input) if is_demo else none)) }}
{% endmacro %}

{# Of a var such as "{{ source('raw', 'labels') }}": the function and its arguments. Otherwise none. #}
{% macro named_relation(text) %}
    {% set call = modules.re.fullmatch('[{ ]*(ref|source)[(]([\'"][^()]*[\'"]) *[)][} ]*', text) if text is string %}
    {{ return([call[1], modules.re.findall('[\'"]([^\'"]+)[\'"]', call[2])] if call else none) }}
{% endmacro %}

{% macro is_file(name) %}
    {{ return(name is not none and not annotation_quality.named_relation(name) and modules.re.search('[./\\\\*]', name) is not none) }}
{% endmacro %}

{# A header with one spelling of case, spaces and punctuation: `OUTPUT:Main label` is `output_main_label`. #}
{% macro folded(name) %}
    {{ return(modules.re.sub('[\\s_.:-]+', '_', name | string | trim | lower)) }}
{% endmacro %}

{# A header as it is matched: `Task ID`, `taskId` and `task_id` are one. A leading underscore counts. #}
{% macro header_key(name) %}
    {% set key = annotation_quality.folded(name) %} {{ return(key[:1] ~ key[1:].replace('_', '')) }}
{% endmacro %}

{#
    The tables behind an input: one for a model, one per distinct header for files. Each has a `title` for
    messages, a `from` clause, its `columns`, and SQL for a row's `file`.
    There are none before the input is built.
#}
{% macro input_tables(input) %}
    {% set name = annotation_quality.input_name(input) %}
    {% if not name %} {{ return([]) }} {% endif %}
    {% if annotation_quality.is_file(name) %}
        {{ return(annotation_quality.file_tables(input, ref('stg_aq__files') if target.type == 'duckdb')) }}
    {% endif %}

    {% set relation = annotation_quality.input_relation(name) %}
    {% if not execute %} {{ return([]) }} {% endif %}
    {% if relation.is_cte %}
        {% do annotation_quality.stop(input ~ ' names the ephemeral model ' ~ name ~ '. Materialise it as a view or a table.') %}
    {% endif %}
    {% set table = annotation_quality.relation_table(relation, input ~ ' (' ~ name ~ ')') %}
    {% if not table.columns and annotation_quality.is_building() %}
        {% do annotation_quality.stop(input ~ ' names ' ~ relation ~ ', which does not exist. Build or load it first.') %}
    {% endif %}
    {{ return([table] if table.columns else []) }}
{% endmacro %}

{% macro input_relation(name) %}
    {# Without the project's name, dbt warns that a package depends on the root project. #}
    {% set function, arguments = annotation_quality.named_relation(name) or ['ref', [name]] %}
    {{ return(source(*arguments) if function == 'source' else ref(*([project_name] + arguments)[-2:])) }}
{% endmacro %}

{# Makes the first model a child of every input, so that selecting an input's children starts a new reading. #}
{% macro wait_for_inputs() %}
    {% for input in ['aq_annotations', 'aq_expert_labels', 'aq_labels', 'aq_worker_skills'] if not execute %}
        {% set name = annotation_quality.input_name(input) %}
        {% do annotation_quality.input_relation(name) if name and not annotation_quality.is_file(name) %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}

{% macro relation_table(relation, title) %}
    {% set columns = [] %}
    {% for column in adapter.get_columns_in_relation(relation) %}
        {% do columns.append(annotation_quality.input_column(column.name, annotation_quality.identifier(column.name), column.dtype)) %}
    {% endfor %}
    {{ return({'title': title, 'file': annotation_quality.literal(title), 'from': '(select * from %s)' % relation if relation.limit is not none or relation.event_time_filter else relation | string, 'columns': columns}) }}
{% endmacro %}

{% macro file_tables(input, files) %}
    {% if target.type != 'duckdb' %}
        {% do annotation_quality.stop(input ~ ' names a file, and only DuckDB reads files. Load it into a table and name its model.') %}
        {{ return([]) }}
    {% endif %}
    {% if not execute or load_relation(files) is none %} {{ return([]) }} {% endif %}

    {% set tables = [] %}
    {% for row in run_query('select description from ' ~ files.render() ~ ' where description is not null order by table_key') %}
        {% set found = fromjson(row[0]) %}
        {% if found.input == input %}
            {% if found.error %} {% do annotation_quality.stop(found.error) %} {% endif %}
            {% set columns = [] %}
            {% for name, type in found.columns %}
                {% set sql = annotation_quality.identifier(name) if found.parquet else 'c' ~ loop.index0 %}
                {% do columns.append(annotation_quality.input_column(name, sql, type)) %}
            {% endfor %}
            {% set paths = [] %}
            {% for path in found.parquet %}
                {% do paths.append(annotation_quality.literal(path)) %}
            {% endfor %}
            {% set row_id = ("aq_file || ':' || " if paths | length > 1 else '') ~ '(file_row_number + 1)' if found.parquet else 'row_id' %}
            {% do tables.append({
                'title': input ~ ' (' ~ found.path ~ ')',
                'from': 'read_parquet([' ~ paths | join(', ') ~ "], hive_types_autocast = false, filename = 'aq_file')" if found.parquet
                    else '(select * from ' ~ files ~ ' where description is null and table_key = ' ~ found.table_key ~ ')',
                'columns': columns,
                'versions': zip(paths, found.versions or []) | list,
                'file': 'aq_file' if found.parquet else 'file',
                'platform': found.platform, 'questions': found.questions, 'left_out': found.left_out,
                'place_columns': annotation_quality.place_columns('aq_file' if found.parquet else 'file', row_id),
            }) %}
        {% endif %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}

{% macro input_column(name, sql, type) %}
    {{ return({
        'name': name, 'key': annotation_quality.folded(name), 'match_key': annotation_quality.header_key(name),
        'sql': sql, 'type': type | lower, 'text': annotation_quality.as_string(sql),
    }) }}
{% endmacro %}

{# A row's place, its file's name without the extension, and its folder's, which aq_columns may use as ids. #}
{% macro place_columns(path, row_id) %}
    {{ return([
        annotation_quality.input_column('aq_row', '(%s)' % row_id, 'text'),
        annotation_quality.input_column('aq_file', "regexp_replace(parse_filename(%s), '([.][^.]*)?([.]gz)?$', '')" % path, 'text'),
        annotation_quality.input_column('aq_folder', 'parse_filename(parse_dirpath(%s))' % path, 'text'),
    ]) }}
{% endmacro %}
