{# Prints the scorecard at the end of a run that built it. #}
{% macro print_summary(results) %}
    {% set names = annotation_quality.built_models(results) | map(attribute='name') | list %}
    {% if 'aq_scorecard' not in names or flags.EMPTY or not annotation_quality.setting('aq_print_summary') %}
        {{ return('') }}
    {% endif %}

    {% set max_projects = annotation_quality.limits().max_summary_rows %}
    {% set cards = annotation_quality.rows_of('aq_scorecard', "is_tested order by status, latest_status, project") %}
    {% set tested = "(project, period) in (select project, period from " ~ annotation_quality.model_relation('aq_scorecard')
        ~ " where is_tested order by status, latest_status, project limit " ~ max_projects ~ ")" %}
    {% set metrics = annotation_quality.rows_of('aq_metrics', 'label is null and ' ~ tested) %}
    {% set gates = annotation_quality.rows_of('aq_gates', tested ~ ' order by gate') %}
    {% set outcomes = annotation_quality.rows_of('aq_input_report', "outcome not in ('vote', 'control', 'model_vote') order by n desc, outcome") %}
    {% set layouts = run_query('select distinct layout from ' ~ annotation_quality.model_relation('stg_aq__spellings') ~ ' order by layout') %}

    {% set lines = ['', 'Annotation quality of ' ~ annotation_quality.input_name('aq_annotations') ~ ' (layout: ' ~ layouts.columns[0].values() | join('; ')
        ~ '), with ' ~ '%g' | format(100 * annotation_quality.setting('aq_confidence')) ~ '% intervals'] %}
    {% for card in cards[:max_projects] %}
        {% do lines.extend(annotation_quality.project_summary(
            card,
            metrics | selectattr('project', 'eq', card.project) | list,
            gates | selectattr('project', 'eq', card.project) | list,
            outcomes | selectattr('project', 'eq', card.project) | list,
        )) %}
    {% endfor %}
    {% if cards | length > max_projects %}
        {% do lines.extend(['', (cards | length - max_projects) ~ ' more projects, none with a worse status, are in aq_scorecard.']) %}
    {% endif %}
    {% for problem in annotation_quality.rows_of('stg_aq__problems', 'not is_accepted order by not blocks_pass, message, project limit ' ~ max_projects) %}
        {% set title = 'Blocks a pass' if problem.blocks_pass else 'Hint' if problem.severity == 'hint' else 'Warning' %}
        {% set source = problem.code ~ (', in ' ~ problem.project if problem.project and cards | length > 1 else '') %}
        {% do lines.extend(([''] if loop.first else []) + [title ~ ' (' ~ source ~ '): ' ~ problem.message]) %}
    {% endfor %}
    {# Control characters in users' text would drive the terminal. #}
    {% do log(modules.re.sub('[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f]', ' ', lines | join('\n')) ~ '\n', info=true) %}
    {{ return('') }}
{% endmacro %}


{% macro project_summary(card, metrics, gates, outcomes) %}
    {% set basis = {'experts': ', by an expert audit', 'controls': ', by control tasks', 'agreement': ', by agreement alone'}[card.evidence] %}
    {% set lines = ['', '{}, period {}: {}{}  ({:,} tasks, {:,} votes, {:,} control answers)'.format(
        card.project, card.period, card.status | upper, basis, card.n_tasks | int, card.n_votes | int, card.n_control | int
    )] %}
    {% if card.latest_period and card.latest_period != card.period %}
        {% do lines.append('  Latest period, ' ~ card.latest_period ~ ': ' ~ card.latest_status | upper) %}
    {% endif %}
    {% set unmeasured = {} %}
    {% set headline = annotation_quality.headline_metrics() %}
    {% for name, source in headline.items() %}
        {% set row = metrics | selectattr('comparison', 'eq', source.comparison) | selectattr('metric', 'eq', source.metric) | first %}
        {% set gate = gates | selectattr('gate', 'eq', name) | first | default(none) %}
        {% if row.value is none and not gate %}
            {% do unmeasured.setdefault(row.null_reason, []).append(name) %}
        {% else %} {% do lines.append(annotation_quality.metric_line(name, row, gate)) %}
        {% endif %}
    {% endfor %}
    {% for gate in gates if gate.gate not in headline %}
        {% do lines.append(annotation_quality.metric_line(gate.gate, gate, gate)) %}
    {% endfor %}
    {% for reason, names in unmeasured.items() %}
        {% do lines.append('  Not measured (' ~ reason ~ '): ' ~ names | join(', ')) %}
    {% endfor %}

    {% set counts = [] %}
    {% for row in outcomes %} {% do counts.append('{:,} {}'.format(row.n | int, row.outcome)) %} {% endfor %}
    {% do lines.append('  Rows set aside: ' ~ (counts | join(', ') or 'none')) %}
    {% for title, text in [('Diagnosis', card.diagnosis), ('Advice', card.advice)] %}
        {% do lines.append(('  ' ~ title ~ ': ' ~ text | wordwrap(96, false)) | indent(4)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro metric_line(name, row, gate) %}
    {% set figure = row.null_reason if row.value is none else '%7d' | format(row.value) if name == 'max_age_days'
        else '%7.4f  [%.3f, %.3f]' | format(row.value, row.ci_low, row.ci_high) %}
    {% set verdict = '%s (%s %g)' | format(gate.status, 'built-in limit' if gate.is_built_in else 'limit', gate.threshold) if gate else '' %}
    {% set verdict = verdict ~ ', outranked by the audit' if gate and not gate.is_decisive and gate.status != 'pass' else verdict %}
    {{ return(('  %-19s %-26s %s' | format(name, figure, verdict)).rstrip()) }}
{% endmacro %}
