{# A sheet with one row per task and its number of votes for each label, in the columns under `counts`. #}
{% macro counts_layout(table, chosen) %}
    {% if not chosen.get('counts') %} {{ return(none) }} {% endif %}
    {% set names, counts, most = [], [], annotation_quality.limits().max_counted_votes %}
    {% for column in chosen.counts %}
        {% do names.append([column.name]) %}
        {% do counts.append('when ' ~ annotation_quality.literal(column.name) ~ ' then ' ~ annotation_quality.as_text(column)) %}
    {% endfor %}
    {% set text = 'case labels.aq_label ' ~ counts | join(' ') ~ ' end' %}
    {% set count = annotation_quality.try_double(text) %}
    {% set source = table.from ~ ' as given cross join (' ~ annotation_quality.constant_rows({'aq_label': 'string'}, names) ~ ') as labels' %}
    {% set largest, wrong = run_query(
        'select max(%s), min(case when not coalesce(%s between 0 and %s and %s = floor(%s), false) then %s end) from %s' % (count, count, most, count, count, text, source)
    )[0] %}
    {% if wrong %}
        {% do annotation_quality.stop(table.title ~ ' has the count "' ~ wrong ~ '". A count is a whole number up to ' ~ most ~ '.') %}
    {% endif %}
    {% set columns = annotation_quality.own_layout(table, chosen).columns %}
    {% set task = chosen.get('task_id') or annotation_quality.sheet_task(table, columns) %}
    {# Nobody knows who voted, so each vote gets a worker of its own. #}
    {% do columns.update({
        'task_id': task,
        'worker_id': annotation_quality.computed(annotation_quality.joined_texts('|', [annotation_quality.as_text(task), 'labels.aq_label', annotation_quality.as_string('votes.aq_vote')])),
        'label': annotation_quality.computed('labels.aq_label'),
    }) %}
    {% set numbers = annotation_quality.constant_rows({'aq_vote': 'integer'}, range(1, (largest or 0) | int + 1) | batch(1) | list) %}
    {{ return({'name': 'counts of votes', 'columns': columns, 'from': source ~ ' inner join (' ~ numbers ~ ') as votes on votes.aq_vote <= ' ~ count}) }}
{% endmacro %}
