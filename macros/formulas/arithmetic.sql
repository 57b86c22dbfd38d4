{# A quotient in doubles; NULL, not infinity, over zero. #}
{% macro ratio(numerator, denominator) -%}
    (cast({{ numerator }} as double) / nullif({{ denominator }}, 0))
{%- endmacro %}


{# A float as it is compared and ranked: the order of summing must not decide an outcome. #}
{% macro rounded(value) -%} round({{ value }}, 10) {%- endmacro %}


{% macro percent(share) -%} cast(round(100 * round({{ share }}, 6)) as integer) {%- endmacro %}
