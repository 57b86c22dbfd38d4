{# aq_questions, checked: each question's settings by its name. "*" stands for the questions that are not named. #}
{% macro written_questions() %}
    {{ return(annotation_quality.checked_questions(annotation_quality.setting('aq_questions'))) }}
{% endmacro %}

{# Those, or else the questions that an export brought with it. #}
{% macro declared_questions() %}
    {{ return(annotation_quality.checked_questions(annotation_quality.setting('aq_questions') or annotation_quality.taken_questions())) }}
{% endmacro %}

{% macro checked_questions(given) %}
    {% set questions = {} %}
    {% if given and given | length > annotation_quality.limits().max_questions %}
        {% do annotation_quality.stop('aq_questions has ' ~ given | length ~ ' questions, and the limit is ' ~ annotation_quality.limits().max_questions ~ '. Split the form between builds.') %}
    {% endif %}
    {% for name, written in given.items() %}
        {% set fault = annotation_quality._question_fault(written) %}
        {% if fault %} {% do annotation_quality.stop('aq_questions: ' ~ name ~ ' ' ~ fault) %}
        {% else %}
            {% set defaults = {'kind': 'choice', 'blank': annotation_quality.kinds()[written.get('kind', 'choice')].blanks[0]} %}
            {% do questions.update({name | string: dict(defaults, name=name | string, says_blank='blank' in written and annotation_quality.setting('aq_questions') | length > 0, **written)}) %}
            {% do questions[name | string].update({'blank': 'answer', 'lacks_rows': 'yes'}) if written.get('blank') == 'no_row' %}
        {% endif %}
    {% endfor %}
    {{ return(questions) }}
{% endmacro %}

{% macro _question_fault(written) %}
    {% if written is not mapping %} {{ return('must look like {kind: rating}.') }} {% endif %}
    {% set kinds, kind = annotation_quality.kinds(), written.get('kind', 'choice') %}
    {% if kind not in kinds | list %}
        {{ return('has the kind ' ~ kind ~ '. The kinds are: ' ~ kinds | join(', ') ~ '.') }}
    {% endif %}
    {% set keys, blanks = ['kind', 'column', 'control', 'blank', 'answers', 'subjective'] + kinds[kind]['keys'], kinds[kind].blanks | sort %}
    {% for key, value in written.items() %}
        {% if key not in keys %}
            {{ return('sets ' ~ key ~ ', but a ' ~ kind ~ ' takes only: ' ~ keys | join(', ') ~ '.') }}
        {% elif key == 'blank' and value not in blanks %}
            {{ return('has blank: ' ~ value ~ '. Write ' ~ blanks | join(' or ') ~ '.') }}
        {% elif key in ['min', 'max'] and (value is not number or value is boolean) %}
            {{ return('has ' ~ key ~ ': ' ~ value ~ '. Give a number.') }}
        {% elif key in ['weighting', 'subjective', 'lower_is_better'] and value is not boolean %}
            {{ return('has ' ~ key ~ ': ' ~ value ~ '. Write true or false.') }}
        {% elif key == 'min_iou' and (value is not number or not 0.05 <= value <= 0.95) %}
            {{ return('has min_iou: ' ~ value ~ '. Give a number from 0.05 to 0.95.') }}
        {% elif key == 'ends' and value not in ['exclusive', 'inclusive'] %}
            {{ return('has ends: ' ~ value ~ '. Write exclusive or inclusive.') }}
        {% elif key == 'answers' and (value is not mapping or value.values() | reject('string') | select('iterable') | list) %}
            {{ return('needs answers such as {1: left, 2: right}.') }}
        {% elif key == 'answers' and value | select('boolean') | list %}
            {{ return('has a key in answers that YAML reads as true or false. Put it in quotes.') }}
        {% elif key == 'separator' and (value is not string or not value) %}
            {{ return('needs a separator in quotes, such as ";".') }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# SQL for one setting of the question that a column names. #}
{% macro per_question(question, key, default=none) %}
    {% set questions, cases = annotation_quality.declared_questions(), [] %}
    {% set otherwise = questions.get('*', {}).get(key, default) %}
    {% for name, settings in questions.items() if settings.get(key, default) != otherwise and name != '*' %}
        {% do cases.append('when ' ~ annotation_quality.literal(name) ~ ' then ' ~ annotation_quality.literal(settings.get(key, default))) %}
    {% endfor %}
    {{ return('case %s %s else %s end' % (question, cases | join(' '), annotation_quality.literal(otherwise)) if cases else annotation_quality.literal(otherwise)) }}
{% endmacro %}

{% macro kind_of(question) %}
    {{ return(annotation_quality.per_question(question, 'kind', 'choice')) }}
{% endmacro %}

{# Whether a question may be of this kind. It is known while dbt parses, so it can enable a model. #}
{% macro uses_kind(kind) %}
    {{ return("'kind': '" ~ kind ~ "'" in var('aq_questions', '') | string or annotation_quality.takes_any_kind()) }}
{% endmacro %}

{# Whether one is. That is known only once an export has been read. #}
{% macro asks_kind(kind) %}
    {{ return(kind in annotation_quality.declared_questions().values() | map(attribute='kind')) }}
{% endmacro %}

{# Whether one is of a kind with this attribute. #}
{% macro asks_kinds(attribute) %}
    {% set asked = annotation_quality.declared_questions().values() | map(attribute='kind') | list %}
    {{ return(annotation_quality.kinds().items() | selectattr('1.' ~ attribute) | selectattr(0, 'in', asked) | list | length > 0) }}
{% endmacro %}

{# Whether a question may be of any kind whose attribute has this value, such as `is_set` true. #}
{% macro uses_kinds(attribute, value) %}
    {% for name, kind in annotation_quality.kinds().items() if kind[attribute] == value and annotation_quality.uses_kind(name) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}

{# SQL that says whether a column names a kind with this attribute. #}
{% macro kind_has(attribute, column='kind') %}
    {{ return("%s in ('%s')" % (column, annotation_quality.kinds().items() | selectattr('1.' ~ attribute) | map('first') | join("', '"))) }}
{% endmacro %}

{# The columns that aq_slices names, by our name for each. The deliveries are one more slice, under their var's name. #}
{% macro slice_columns() %}
    {% set names, columns = annotation_quality.setting('aq_slices') | unique | list, {} %}
    {% if names and names | length > annotation_quality.limits().max_slices %}
        {% do annotation_quality.stop('aq_slices names ' ~ names | length ~ ' columns, and the limit is ' ~ annotation_quality.limits().max_slices ~ '.') %}
    {% endif %}
    {% for name in names %} {% do columns.update({'slice_' ~ loop.index: name}) %} {% endfor %}
    {{ return(dict(columns, delivery='aq_deliveries') if annotation_quality.setting('aq_deliveries') else columns) }}
{% endmacro %}
