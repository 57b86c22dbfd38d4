{#
    Whether an accuracy, of controls or of experts, is low enough to look for a cause. It is under its limit,
    and its interval rules out good work.
#}
{% macro is_low_accuracy(name, limits) -%}
    coalesce(
        {{ annotation_quality.rounded(name) }} < coalesce({{ name }}_limit, {{ limits.low_accuracy }})
        and {{ annotation_quality.rounded(name ~ '_high') }}
        < greatest(coalesce({{ name }}_limit, 0), {{ limits.low_accuracy_ceiling }}),
        false
    )
{%- endmacro %}


{# The start of a message about one question. #}
{% macro subject(rows) -%}
    'Project "'
    || {{ rows }}.project
    || case when {{ rows }}.question = 'label' then '' else '", question "' || {{ rows }}.question end
    || '"'
{%- endmacro %}


{# An aggregate: the first names that are not NULL, and how many more there are. `place` numbers them from 1. #}
{% macro some_names(name, place) -%}
    {%- set most = annotation_quality.limits().max_listed_workers -%}
    {{ annotation_quality.joined('case when %s <= %s then %s end' % (place, most, name), ', ', place) }}
    || case
        when count({{ name }}) > {{ most }}
        then ' and ' || (count({{ name }}) - {{ most }}) || ' more'
        else ''
    end
{%- endmacro %}


{# Of a worker's profile. Much work is no fault, so that flag does not count. #}
{% macro has_red_flag() -%}
    (
        is_too_fast
        or is_single_answer
        or is_often_overdue
        or is_control_gamer
        or is_drifting
        or is_position_biased
    )
{%- endmacro %}
