{# A sheet with one row per task and one column per rater, which aq_columns lists under `raters`. #}
{% macro wide_layout(table, chosen) %}
    {% if not chosen.get('raters') %} {{ return(none) }} {% endif %}
    {% set names, labels = [], [] %}
    {% for rater in chosen.raters %}
        {% do names.append([rater.chosen_as]) %}
        {% do labels.append('when ' ~ annotation_quality.literal(rater.chosen_as) ~ ' then ' ~ rater.text) %}
    {% endfor %}

    {% set columns = annotation_quality.own_layout(table, chosen).columns %}
    {% do columns.update({
        'task_id': annotation_quality.sheet_task(table, columns),
        'worker_id': annotation_quality.computed('raters.aq_rater'),
        'label': annotation_quality.computed('case raters.aq_rater ' ~ labels | join(' ') ~ ' end'),
    }) %}
    {{ return({
        'name': 'one column per rater',
        'columns': columns, 'doubt': annotation_quality._counts_doubt(table, chosen.raters),
        'from': table.from ~ ' as given cross join (' ~ annotation_quality.constant_rows({'aq_rater': 'string'}, names) ~ ') as raters',
    }) }}
{% endmacro %}

{% macro sheet_task(table, columns) %}
    {{ return(columns.get('task_id') or annotation_quality.find_column(table, ['id']) or annotation_quality.find_column(table, ['aq_row'])) }}
{% endmacro %}

{# Raters' answers do not add up to the same number on every row, unless they are all the same. #}
{% macro _counts_doubt(table, raters) %}
    {% set numbers = [] %}
    {% for rater in raters %}
        {% do numbers.append(annotation_quality.try_double('coalesce(' ~ annotation_quality.as_text(rater) ~ ", '0')")) %}
    {% endfor %}
    {% set total = '(' ~ numbers | join(' + ') ~ ')' %}
    {% set is_counts = run_query(
        'select count(%s) = count(*) and count(*) >= %s and min(%s) = max(%s) and min(%s) < max(%s) from %s as given'
        % (total, annotation_quality.limits().min_foreign_rows, total, total, numbers[0], numbers[0], table.from)
    )[0][0] %}
    {{ return(
        'The columns of the raters add up to the same number on every row, so they may be counts of votes. If so, set aq_columns: {counts: ['
        ~ annotation_quality.some_of(raters | map(attribute='name')) ~ ']} in place of raters.' if is_counts else none
    ) }}
{% endmacro %}
