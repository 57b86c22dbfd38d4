{# Prints the scorecard at the end of a run that built it. #}
{% macro print_summary(results) %}
    {% set names = annotation_quality.built_models(results) | map(attribute='name') | list %}
    {% if 'aq_scorecard' not in names or flags.EMPTY or not annotation_quality.setting('aq_print_summary') %}
        {{ return('') }}
    {% endif %}

    {% set max_projects = annotation_quality.limits().max_summary_rows %}
    {% set cards = annotation_quality.rows_of('aq_scorecard', "is_tested order by status, latest_status, project, question") %}
    {% set projects = cards | map(attribute='project') | unique(case_sensitive=true) | list %}
    {% set listed = [] %}
    {% for project in projects[:max_projects] %}
        {% do listed.append(annotation_quality.literal(project)) %}
    {% endfor %}
    {% set shown = 'project in (' ~ (listed | join(', ') or 'null') ~ ')' %}
    {% set tested = '(project, question, period) in (select project, question, period from ' ~ annotation_quality.model_relation('aq_scorecard') ~ ' where is_tested and ' ~ shown ~ ')' %}
    {% set rows = {
        'metrics': annotation_quality.rows_of('aq_metrics', 'label is null and ' ~ tested),
        'gates': annotation_quality.rows_of('aq_gates', tested ~ ' order by gate'),
        'judges': annotation_quality.rows_of('aq_judges', "is_main and period = 'all' and " ~ shown ~ ' order by worker_id'),
'leaders': annotation_quality.rows_of('aq_rankings', "ranked_by = 'humans' and item_group = 1 and rank <= 3 and " ~ shown ~ ' order by rank, item'),
'outcomes': annotation_quality.rows_of('aq_input_report', shown ~ " and outcome not in ('vote', 'control', 'model_vote') order by n desc, outcome"),
    } %}
    {% set layouts = run_query('select distinct layout from ' ~ annotation_quality.model_relation('stg_aq__spellings') ~ ' order by layout') %}

    {% set lines = ['', 'Annotation quality of ' ~ annotation_quality.input_name('aq_annotations') ~ ' (layout: ' ~ layouts.columns[0].values() | join('; ')
        ~ '), with ' ~ '%g' | format(100 * annotation_quality.setting('aq_confidence')) ~ '% intervals'] %}
    {% for project in projects[:max_projects] %}
        {% set questions = cards | selectattr('project', 'eq', project) | list %}
        {% if questions | length > 1 %}
            {% do lines.extend(annotation_quality.form_summary(questions, rows)) %}
        {% else %} {% do lines.extend(annotation_quality.question_summary(questions[0], rows)) %}
        {% endif %}
    {% endfor %}
    {# The scorecard does not wait for the queues, so a run may lack this list. #}
    {% set todos = annotation_quality.rows_of('aq_todos', shown ~ ' order by rank, project limit ' ~ annotation_quality.limits().max_summary_todos) if 'aq_todos' in names else [] %}
    {% for todo in todos %}
        {% set place = [todo.project if projects | length > 1, todo.question if todo.question != 'label' and not todo.is_of_form] | select | join(', ') %}
        {% do lines.extend((['', 'To do first (aq_todos has all):'] if loop.first else []) + [('  - ' ~ ((place ~ ': ' if place else '') ~ todo.todo) | wordwrap(100, false)) | indent(4)]) %}
    {% endfor %}
    {% if projects | length > max_projects %}
        {% do lines.extend(['', (projects | length - max_projects) ~ ' more projects, none with a worse status, are in aq_scorecard.']) %}
    {% endif %}
    {% for problem in annotation_quality.rows_of('stg_aq__problems', 'not is_accepted order by not blocks_pass, message, project, question limit ' ~ max_projects) %}
        {% set title = 'Blocks a pass' if problem.blocks_pass else 'Hint' if problem.severity == 'hint' else 'Warning' %}
        {% set places = [problem.project if projects | length > 1, problem.question if problem.question != 'label'] | select | join(', ') %}
        {% do lines.extend(([''] if loop.first else []) + [title ~ ' (' ~ problem.code ~ (', in ' ~ places if places) ~ '): ' ~ problem.message]) %}
    {% endfor %}
    {# Control characters in users' text would drive the terminal. #}
    {% do log(modules.re.sub('[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f]', ' ', lines | join('\n')) ~ '\n', info=true) %}
    {{ return('') }}
{% endmacro %}


{% macro _rows_of_card(rows, card) %}
    {{ return(rows | selectattr('project', 'eq', card.project) | selectattr('question', 'eq', card.question) | list) }}
{% endmacro %}


{% macro _status_words(card) %}
    {{ return(card.status | upper ~ {'experts': ', by an expert audit', 'controls': ', by control tasks', 'agreement': ', by agreement alone'}[card.evidence]) }}
{% endmacro %}


{% macro _set_aside(outcomes) %}
    {% set counts = [] %}
    {% for row in outcomes %} {% do counts.append('{:,} {}'.format(row.n | int, row.outcome)) %} {% endfor %}
    {{ return('Rows set aside: ' ~ (counts | join(', ') or 'none')) }}
{% endmacro %}


{# A line for each question, with the gate that weighs most, and then what is wrong with each. The worst come first. #}
{% macro form_summary(cards, rows) %}
    {% set n_passing = cards | selectattr('status', 'eq', 'pass') | list | length %}
    {% set lines = ['', '{}, period {}: {}  ({} of {} questions pass)'.format(cards[0].project, cards[0].period, cards[0].status | upper, n_passing, cards | length)] %}
    {% set width = cards | map(attribute='question') | map('length') | max %}
    {% for card in cards %}
        {% set gates = annotation_quality._rows_of_card(rows.gates, card) | selectattr('is_decisive') | sort(attribute='status') %}
        {% set figure = annotation_quality.metric_line(gates[0].gate, gates[0], gates[0]) if gates else '  No gate can be measured.' %}
        {% do lines.append('  %-*s  %-12s  %-33s%s' | format(width, card.question, card.kind, annotation_quality._status_words(card), figure)) %}
    {% endfor %}
    {% for card in cards %}
        {% set counts = '{:,} tasks, {:,} votes. '.format(card.n_tasks | int, card.n_votes | int) ~ annotation_quality._set_aside(annotation_quality._rows_of_card(rows.outcomes, card)) %}
        {% do lines.extend(['', ('  ' ~ (card.question ~ ': ' ~ counts ~ '. ' ~ card.diagnosis ~ ' ' ~ card.advice) | wordwrap(104, false)) | indent(4)]) %}
        {% do lines.extend(annotation_quality._evaluation_lines(card, rows)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro question_summary(card, rows) %}
    {% set metrics, gates = annotation_quality._rows_of_card(rows.metrics, card), annotation_quality._rows_of_card(rows.gates, card) %}
    {% set lines = ['', '{}, period {}: {}  ({:,} tasks, {:,} votes, {:,} control answers)'.format(
        card.project ~ (', question ' ~ card.question if card.question != 'label'), card.period, annotation_quality._status_words(card),
        card.n_tasks | int, card.n_votes | int, card.n_control | int
    )] %}
    {% if card.latest_period and card.latest_period != card.period %}
        {% do lines.append('  Latest period, ' ~ card.latest_period ~ ': ' ~ card.latest_status | upper) %}
    {% endif %}
    {% set unmeasured, printed = {}, [] %}
    {% for name, source in annotation_quality.headline_metrics().items() %}
        {% for row in metrics | selectattr('comparison', 'eq', source.comparison) | selectattr('metric', 'eq', source.metric) %}
            {% set gate = gates | selectattr('gate', 'eq', name) | first | default(none) %}
            {% do printed.append(name) %}
            {% if row.value is none and not gate %}
                {% do unmeasured.setdefault(row.null_reason, []).append(name) %}
            {% else %} {% do lines.append(annotation_quality.metric_line(name, row, gate)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% for gate in gates if gate.gate not in printed %}
        {% do lines.append(annotation_quality.metric_line(gate.gate, gate, gate)) %}
    {% endfor %}
    {% for reason, names in unmeasured.items() %}
        {% do lines.append('  Not measured (' ~ reason ~ '): ' ~ names | join(', ')) %}
    {% endfor %}

    {% do lines.extend(annotation_quality._evaluation_lines(card, rows)) %}
    {% do lines.append('  ' ~ annotation_quality._set_aside(annotation_quality._rows_of_card(rows.outcomes, card))) %}
    {% for title, text in [('Diagnosis', card.diagnosis), ('Advice', card.advice)] %}
        {% do lines.append(('  ' ~ title ~ ': ' ~ text | wordwrap(96, false)) | indent(4)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro metric_line(name, row, gate) %}
    {% set figure = row.null_reason if row.value is none else '%7d' | format(row.value) if name == 'max_age_days'
        else '%7.4f' | format(row.value) if none in [row.ci_low, row.ci_high]
        else '%7.4f  [%.3f, %.3f]' | format(row.value, row.ci_low, row.ci_high) %}
    {% set limit = ('built-in limit' if gate.is_built_in else 'upper limit' if gate.is_upper_limit and name != 'max_age_days' else 'limit') if gate %}
    {% set verdict = '%s (%s %g)' | format(gate.status, limit, gate.threshold) if gate else '' %}
    {% set verdict = verdict ~ ', outranked' if gate and not gate.is_decisive and gate.status != 'pass' else verdict %}
    {{ return(('  %-19s %-26s %s' | format(name, figure, verdict)).rstrip()) }}
{% endmacro %}


{# The top of the ranking, and each model judge. #}
{% macro _evaluation_lines(card, rows) %}
    {% set lines = [] %}
    {% for item in annotation_quality._rows_of_card(rows.leaders, card)[:3] %}
        {% do lines.append('  Rank %d (%d to %d): %s, score %.2f [%.2f, %.2f]' | format(item.rank, item.rank_low, item.rank_high, item.item, item.score, item.ci_low, item.ci_high)) %}
    {% endfor %}
    {% for judge in annotation_quality._rows_of_card(rows.judges, card) %}
        {% set names = ['accuracy', 'cohen_kappa'] if judge.leniency is none else ['spearman', 'leniency'] %}
        {% set figures = [] %}
        {% for name in names if judge[name] is not none %}
            {% do figures.append('%s %.3f' | format(name, judge[name])) %}
        {% endfor %}
        {% set text = 'Judge {}, on {:,} tasks against the {}: {}. {}: {}'.format(
            judge.worker_id, judge.n | int, 'experts' if judge.reference == 'expert' else 'people', figures | join(', '),
            {'yes': 'Can stand in', 'no': 'Cannot stand in', 'unclear': 'Unclear'}[judge.can_stand_in], judge.stand_in_reason
        ) ~ (' It cannot on ' ~ judge.weak_slices ~ '.' if judge.weak_slices and judge.can_stand_in != 'no')
          ~ (' It favours the ' ~ ('left' if judge.position_bias > 0 else 'right') ~ ' item.' if judge.is_position_biased) %}
        {% do lines.append(('  ' ~ text | wordwrap(96, false)) | indent(4)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
