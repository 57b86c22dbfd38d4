{# The rows of an optional input, as text in our columns; no rows when it is not named. #}
{% macro optional_input(input, required, optional) %}
    {% set aliases = {'task_id': ['task'], 'worker_id': ['worker']} %}
    {% for table in annotation_quality.input_tables(input) %}
        {% set form = annotation_quality._optional_form(input, table) if 'question' in optional else {} %}
        {% set system = annotation_quality.has_systems() and annotation_quality.system_column(table) %}
        select
            {% if input == 'aq_expert_labels' %}
                {{ annotation_quality.kind_columns(table, form.question and annotation_quality.as_question(form.question), false) }}
            {% endif %}
            {% for name in required + optional %}
                {% set column = form[name] if name in form else annotation_quality.find_column(table, [name] + aliases.get(name, [])) %}
                {% if name in required and not column %}
                    {% do annotation_quality.stop_for_missing(table, name, 'Rename the right one to ' ~ name ~ '.') %}
                {% endif %}
                {{ annotation_quality.as_question(column) if name == 'question' and column else annotation_quality.task_of(annotation_quality.as_name(column), name == 'task_id' and system) }}
                as {{ annotation_quality.column_name(name) }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ table.from }} as given {{ form.joined }} {{ 'union all' if not loop.last }}
    {% else %}
        select
            {% for name in annotation_quality.kind_column_names() + required + optional %}
                {{ annotation_quality.as_string('null') }}
                as {{ annotation_quality.column_name(name) }}{{ ', ' if not loop.last }}
            {% endfor %}
        where false
    {% endfor %}
{% endmacro %}

{# Where a table of labels says which question each is for. Without a form, a column called question is only text. #}
{% macro _optional_form(input, table) %}
    {% set questions, chosen = annotation_quality.declared_questions(), annotation_quality.setting('aq_columns') %}
    {% set is_long = annotation_quality.is_long_form() %}
    {% if not questions and not is_long %} {{ return({'question': none}) }} {% endif %}

    {% set wide = {} %}
    {% for name, question in questions.items() if input == 'aq_expert_labels' and name != '*' %}
        {% set written = annotation_quality.listed(question.get('column') or name) %}
        {% set headers = written if annotation_quality.find_column(table, written) else [name] %}
        {% if annotation_quality.find_column(table, headers) %}
            {% do wide.update({name: annotation_quality.answer_column(table, headers, question.kind == 'multi_select', 'Give it every column of ' ~ name ~ '.')}) %}
        {% endif %}
    {% endfor %}
    {% set named = annotation_quality.find_column(table, annotation_quality.listed(chosen.get('question')) + ['question']) %}
    {% set label = annotation_quality.find_column(table, ['label'] + annotation_quality.listed(chosen.get('label'))[:1]) or annotation_quality.no_label(table) %}
    {% if wide and not (named and label) %}
        {{ return({'question': annotation_quality.computed('questions.aq_question'), 'label': annotation_quality.column_of_question(wide), 'joined': annotation_quality.joined_to_questions(wide)}) }}
    {% endif %}
    {% set is_one_question = not is_long and questions | length == 1 %}
    {% if input == 'aq_expert_labels' and not named and not is_one_question %}
        {% do annotation_quality.stop_for_missing(table, 'question', 'Give it a column for each question, or the columns question and label.') %}
    {% endif %}
    {{ return({'question': none if is_one_question and input == 'aq_expert_labels' else named, 'label': label}) }}
{% endmacro %}
