{# Repeats each row, which has a period_key, for every scope that it counts in. #}
{% macro in_scopes(rows) -%}
    (
        select counted.*, members.scope_key, members.is_whole_project
        from {{ rows }} as counted
        inner join {{ ref('stg_aq__scope_members') }} as members on counted.period_key = members.period_key
    )
{%- endmacro %}


{# An aggregate: the period of the earliest row. Keys order the rows that have no time. #}
{% macro first_period(time) -%}
    {{ annotation_quality.earliest_key('period_key', 'coalesce(' ~ time ~ ", cast('9999-01-01' as timestamp))") }}
{%- endmacro %}
