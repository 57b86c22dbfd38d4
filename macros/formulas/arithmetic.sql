{# A quotient in doubles; NULL, not infinity, over zero. #}
{% macro ratio(numerator, denominator) -%}
    (cast({{ numerator }} as {{ annotation_quality.double() }}) / nullif({{ denominator }}, 0))
{%- endmacro %}

{# A float as it is compared and ranked: the order of summing must not decide an outcome. #}
{% macro rounded(value) -%} {{ annotation_quality.round_to(value, 10) }} {%- endmacro %}

{% macro percent(share) -%}
    cast({{ annotation_quality.round_to('100 * ' ~ annotation_quality.round_to(share, 6), 0) }} as integer)
{%- endmacro %}

{# A number as text for a message. #}
{% macro figure(value, digits=2) -%}
    {{ annotation_quality.as_string('cast(%s as decimal(30, %s))' % (annotation_quality.round_to(annotation_quality.round_to(value, 6), digits), digits)) }}
{%- endmacro %}
