{# A scope is what a figure is about. A whole project has its question's key, and a period its own. #}
{# Repeats each row, which has both of those keys, for the two scopes that it counts in. #}
{% macro in_scopes(rows) %}
    {{ return(
    '(select counted.*, case when is_whole_project then counted.question_key else counted.period_key end as scope_key, is_whole_project from '
    ~ rows ~ ' as counted cross join (values (true), (false)) as scopes(is_whole_project))'
) }}
{% endmacro %}

{# An aggregate: the period of the earliest row. Keys order the rows that have no time. #}
{% macro first_period(time) -%}
    {{ annotation_quality.earliest_key('period_key', 'coalesce(' ~ time ~ ", cast('9999-01-01' as timestamp))") }}
{%- endmacro %}

{# The same for rows of tasks or of control answers, which also count in slices. A task is in that of each vote. #}
{% macro in_all_scopes(rows, is_per_task=true) -%}
    {%- if not annotation_quality.slice_columns() -%} {{ annotation_quality.in_scopes(rows) }}
    {%- else -%}
        (
            select *
            from {{ annotation_quality.in_scopes(rows) }} as in_periods
            union all
            select counted.*, members.scope_key, false
            from {{ rows }} as counted
            {% if is_per_task %}
                inner join
                    (
                        select distinct scope_key, task_key, round from {{ ref('int_aq__slice_labels') }}
                    ) as members
                    on counted.task_key = members.task_key
                    and counted.round = members.round
            {% else %}
                inner join
                    {{ ref('stg_aq__slice_members') }} as members on counted.slice_key = members.slice_key
            {% endif %}
        )
    {%- endif -%}
{%- endmacro %}

{# After a table with a slice_key: the scope of each of its slices, in columns slice_1 and so on. #}
{% macro slice_scopes(rows) %}
    {% set columns, joins = [], [] %}
    {% for name in annotation_quality.slice_columns() %}
        {% do columns.append('%s.scope_key as %s, ' % ('of_' ~ name, name)) %}
        {% do joins.append(' inner join {0} as of_{1} on {2}.slice_key = of_{1}.slice_key and of_{1}.slice_number = {3}'.format(ref('stg_aq__slice_members'), name, rows, loop.index)) %}
    {% endfor %}
    {{ return({'columns': columns | join, 'joins': joins | join}) }}
{% endmacro %}

{# After a table with a slice_key: the scope of its delivery, as `delivery_key`, which is NULL without aq_deliveries. #}
{% macro with_deliveries() %}
    {% set members = ref('stg_aq__slice_members') if annotation_quality.setting('aq_deliveries') else "(select 0 as slice_key, 0 as scope_key, '' as slice) as nothing" %}
    {{ return("left join (select slice_key, scope_key as delivery_key from %s where slice = 'aq_deliveries') as deliveries using (slice_key)" % members) }}
{% endmacro %}
