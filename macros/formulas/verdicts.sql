{# Of tied labels, the verdict is the one with the least of this. #}
{% macro tie_order(task_id, round, match_text) -%}
    md5({{ task_id }} || '|' || {{ annotation_quality.as_string(round) }} || '|' || {{ match_text }})
{%- endmacro %}

{# Two whole numbers as one, which sorts by the first and then by the second. #}
{% macro packed(first, second) %}
    {{ return('(cast(%s as bigint) * 2147483648 + %s)' % (first, second)) }}
{% endmacro %}

{# An aggregate: the key of the row with the largest amount. Of several, the highest. #}
{% macro key_with_most(key, amount) %}
    {{ return('cast(max(' ~ annotation_quality.packed(amount, key) ~ ') % 2147483648 as integer)') }}
{% endmacro %}

{% macro lowest_key_with_most(key, amount) %}
    {{ return('(2147483647 - ' ~ annotation_quality.key_with_most('(2147483647 - ' ~ key ~ ')', amount) ~ ')') }}
{% endmacro %}
