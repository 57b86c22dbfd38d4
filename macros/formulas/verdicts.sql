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

{# The label with the most `n_votes` of each task, and of each value of the `keys` beside it, as `own_key`. #}
{% macro own_verdicts(counts, keys='') %}
    {% set order = 'n_votes desc, ' ~ annotation_quality.tie_order('task_id', 1, 'match_text') %}
    {% set placed = 'select %s task_key, label_key, row_number() over (partition by %s task_key order by %s) as place from %s as counts' % (keys, keys, order, counts) %}
    {{ return('(select %s task_key, label_key as own_key from (%s inner join %s as tasks using (task_key) inner join %s as labels using (label_key)) as placed where place = 1)'
        % (keys, placed, ref('stg_aq__tasks'), ref('int_aq__labels'))) }}
{% endmacro %}

{# After a table with a scope, a task and a round. A delivery's audited tasks have the verdict of its own votes, since best labels learn from the others. #}
{% macro with_own_verdicts() %}
    {% if not annotation_quality.setting('aq_deliveries') %}
        {{ return('cross join (select cast(null as integer) as own_key) as own') }}
    {% endif %}
    {% set counts = "(select * from %s where task_key in (select task_key from %s) and scope_key in (select scope_key from %s where slice = 'aq_deliveries'))"
        % (ref('int_aq__slice_labels'), ref('stg_aq__expert_labels'), ref('stg_aq__slice_members')) %}
    {{ return('left join %s as own using (scope_key, round, task_key)' % annotation_quality.own_verdicts(counts, 'scope_key, round,')) }}
{% endmacro %}
