{# The columns of a table with a row per box, by our names. A far corner may be given as a size. #}
{% macro box_columns(table, asked) %}
    {% set found, usual = {}, {
        'x_min': ['xtl', 'x1', 'left', 'x'], 'y_min': ['ytl', 'y1', 'top', 'y'], 'x_max': ['xbr', 'x2', 'right'], 'y_max': ['ybr', 'y2', 'bottom'], 'width': ['w'], 'height': ['h'],
    } %}
    {% for key, names in usual.items() if not asked.get({'x_max': 'width', 'y_max': 'height'}.get(key)) %}
        {% do found.update({key: annotation_quality.find_column(table, annotation_quality.listed(asked.get(key)) + [key] + names)}) %}
    {% endfor %}
    {{ return(found if found.x_min and found.y_min else {}) }}
{% endmacro %}

{# SQL for a row's near corner or far one, as x;y. A row with no area has only the near one. #}
{% macro box_corner(table, asked, is_far, must_exist) %}
    {% set aq, columns, n = annotation_quality, annotation_quality.box_columns(table, asked), {} %}
    {% for key in aq.kinds().boxes['keys'] if key != 'min_iou' %}
        {% do aq.named_columns(table, asked.get(key), 'Correct the %s of %s in aq_questions.' % (key, asked.name)) if must_exist %}
        {% do n.update({key: aq.as_number(aq.as_measure(columns.get(key)))}) %}
    {% endfor %}
    {% for axis, size in [('x', 'width'), ('y', 'height')] if not columns.get(axis ~ '_max') %}
        {% do n.update({axis ~ '_max': '(%s + %s)' % (n[axis ~ '_min'], n[size])}) %}
    {% endfor %}
    {% set corner = "coalesce(%s, '') || ';' || coalesce(%s, '')" % ((aq.as_string(n.x_max), aq.as_string(n.y_max)) if is_far else (aq.as_string(n.x_min), aq.as_string(n.y_min))) %}
    {% set given = 'coalesce(%s, %s, %s, %s) is not null' % (aq.as_measure(columns.get('x_min')), aq.as_measure(columns.get('y_min')), aq.as_measure(columns.get('x_max')), aq.as_measure(columns.get('y_max'))) %}
    {{ return('case when %s then %s end' % ('%s > %s and %s > %s' % (n.x_max, n.x_min, n.y_max, n.y_min) if is_far else given, corner)) }}
{% endmacro %}

{# Boxes of one class need no column for their label. #}
{% macro no_label(table) %}
    {% for asked in annotation_quality.declared_questions().values() if asked.kind == 'boxes' and annotation_quality.box_columns(table, asked).x_min %}
        {{ return(annotation_quality.computed(annotation_quality.as_string('null'))) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
