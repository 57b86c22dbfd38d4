{# Whether two projects or periods really differ, for each headline metric that both have. #}
{% macro aq_compare(project=none, period='all', other_project=none, other_period='all') %}
    {% set cards = ref('aq_scorecard') %}
    {% if load_relation(cards) is none %}
        {% do annotation_quality.stop('There are no marts to compare. Run dbt build first.') %}
    {% endif %}
    {% set project = 'default' if project is none else project | string %}
    {% set sides = [(project, period | string), (project if other_project is none else other_project | string, other_period | string)] %}
    {% set filters = [] %}
    {% for name, span in sides %}
        {% set filter = 'project = ' ~ annotation_quality.literal(name) ~ ' and period = ' ~ annotation_quality.literal(span) %}
        {% if not annotation_quality.query_rows('select 1 as found from ' ~ cards ~ ' where ' ~ filter) %}
            {% do annotation_quality.stop('aq_scorecard has no project "' ~ name ~ '" with period "' ~ span ~ '". Pass project and period as they stand there.') %}
        {% endif %}
        {% do filters.append('(select * from ' ~ ref('aq_metrics') ~ ' where label is null and ci_low is not null and ci_high is not null and ' ~ filter ~ ')') %}
    {% endfor %}
    {% if sides[0][0] == sides[1][0] and (sides[0][1] == sides[1][1] or 'all' in [sides[0][1], sides[1][1]]) %}
        {% do annotation_quality.stop('The two sides share tasks. Name another project with other_project, or two periods with period and other_period.') %}
    {% endif %}

    {% set differences %}
        select
            one.question, one.comparison, one.metric,
            one.value,
            other.value as other_value,
            one.value - other.value - sqrt(power(one.value - one.ci_low, 2) + power(other.ci_high - other.value, 2)) as ci_low,
            one.value - other.value + sqrt(power(one.ci_high - one.value, 2) + power(other.value - other.ci_low, 2)) as ci_high
        from {{ filters[0] }} as one
        inner join {{ filters[1] }} as other on one.question = other.question and one.comparison = other.comparison and one.metric = other.metric
    {% endset %}
    {% set rows = annotation_quality.query_rows(differences) %}
    {% set lines = [] %}
    {% for question in rows | map(attribute='question') | unique(case_sensitive=true) | sort %}
        {% if question != 'label' %} {% do lines.append(question) %} {% endif %}
        {% for name, headline in annotation_quality.headline_metrics().items() %}
            {% for row in rows if row['question'] == question and [row['comparison'], row['metric']] == headline %}
                {% do lines.append('  %-19s %7.4f against %7.4f, difference %+.4f [%+.3f, %+.3f]: %s' | format(
                name, row['value'], row['other_value'], row['value'] - row['other_value'], row['ci_low'], row['ci_high'],
                'higher' if row['ci_low'] > 0 else 'lower' if row['ci_high'] < 0 else 'no clear difference'
            )) %}
            {% endfor %}
        {% endfor %}
    {% endfor %} {% do log('%s (%s) against %s (%s)\n' | format(*(sides[0] + sides[1])) ~ (lines | join('\n') or '  They have no metric in common.'), info=true) %}
{% endmacro %}
