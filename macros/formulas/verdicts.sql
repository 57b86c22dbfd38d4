{# Of tied labels, the verdict is the one with the least of this. #}
{% macro tie_order(task_id, round, match_text) -%}
    md5(concat_ws('|', {{ task_id }}, cast({{ round }} as string), {{ match_text }}))
{%- endmacro %}
