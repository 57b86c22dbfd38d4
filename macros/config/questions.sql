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
            {% set defaults = {'kind': 'choice', 'separator': '|', 'blank': 'answer' if written.get('kind') in ['multi_select', 'spans'] else 'missing', 'counted_as': written.get('kind', 'choice') | replace('pairwise', 'choice')} %}
            {% do questions.update({name | string: dict(defaults, name=name | string, says_blank='blank' in written and annotation_quality.setting('aq_questions') | length > 0, **written)}) %}
        {% endif %}
    {% endfor %}
    {{ return(questions) }}
{% endmacro %}


{% macro _question_fault(written) %}
    {% if written is not mapping %} {{ return('must look like {kind: rating}.') }} {% endif %}
    {% set keys_by_kind = {'choice': ['blank'], 'rating': ['blank', 'min', 'max'], 'multi_select': ['blank', 'separator'], 'pairwise': ['blank', 'left', 'right', 'weighting'], 'spans': ['blank', 'start', 'end']} %}
    {% set kind = written.get('kind', 'choice') %}
    {% if kind not in keys_by_kind | list %}
        {{ return('has the kind ' ~ kind ~ '. The kinds are: ' ~ keys_by_kind | join(', ') ~ '.') }}
    {% endif %}
    {% set keys = ['kind', 'column', 'control'] + keys_by_kind[kind] %}
    {% set blanks = ['missing'] if kind in ['rating', 'pairwise'] else ['answer', 'missing'] %}
    {% for key, value in written.items() %}
        {% if key not in keys %}
            {{ return('sets ' ~ key ~ ', but a ' ~ kind ~ ' takes only: ' ~ keys | join(', ') ~ '.') }}
        {% elif key == 'blank' and value not in blanks %}
            {{ return('has blank: ' ~ value ~ '. Write ' ~ blanks | join(' or ') ~ '.') }}
        {% elif key in ['min', 'max'] and (value is not number or value is boolean) %}
            {{ return('has ' ~ key ~ ': ' ~ value ~ '. Give a number.') }}
        {% elif key == 'weighting' and value is not boolean %}
            {{ return('has weighting: ' ~ value ~ '. Write true or false.') }}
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


{# A pairwise answer is counted as a choice between left, right and tie. #}
{% macro kind_of(question) %}
    {{ return(annotation_quality.per_question(question, 'counted_as', 'choice')) }}
{% endmacro %}


{% macro is_pairwise(question) %}
    {{ return('(' ~ annotation_quality.per_question(question, 'kind', 'choice') ~ " = 'pairwise')") }}
{% endmacro %}


{# The models of a kind are enabled by the same test, in their properties. #}
{% macro uses_kind(kind) %}
    {{ return("'kind': '" ~ kind ~ "'" in var('aq_questions', '') | string or annotation_quality.takes_any_kind()) }}
{% endmacro %}


{# Graded answers can be partly right. This gives the word in the model names of each such kind that is in use. #}
{% macro graded_kinds() %}
    {{ return(['rating'] * annotation_quality.uses_kind('rating') + ['option'] * annotation_quality.uses_kind('multi_select') + ['span'] * annotation_quality.uses_kind('spans')) }}
{% endmacro %}


{# Whether a row belongs to a question with one label for an answer, which the chain of classes measures. #}
{% macro is_choice(key='question_key') %}
    {{ return(key ~ ' in (select question_key from ' ~ ref('stg_aq__questions') ~ " where kind = 'choice')" if annotation_quality.graded_kinds() else 'true') }}
{% endmacro %}


{# The columns that aq_slices names, by our name for each. #}
{% macro slice_columns() %}
    {% set names, columns = annotation_quality.setting('aq_slices') | unique | list, {} %}
    {% if names and names | length > annotation_quality.limits().max_slices %}
        {% do annotation_quality.stop('aq_slices names ' ~ names | length ~ ' columns, and the limit is ' ~ annotation_quality.limits().max_slices ~ '.') %}
    {% endif %}
    {% for name in names %} {% do columns.update({'slice_' ~ loop.index: name}) %} {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro has_form() %}
    {{ return(annotation_quality.is_long_form() or annotation_quality.may_take_questions() or annotation_quality.setting('aq_questions') | length + annotation_quality.setting('aq_slices') | length > 0) }}
{% endmacro %}
