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
