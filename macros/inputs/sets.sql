{# Whether a row is one tick of its answer: no cell of its question lists several. `among` are the rows to look at. #}
{% macro is_tick_row(question, among) -%}
    {%- set several = "substr(label, 1, 1) in ('[', '{') or replace(replace(label, chr(10), ''), " ~ annotation_quality.per_question(question, 'separator', '|') ~ ", '') != label" -%}
    (
        {{ annotation_quality.kind_of(question) }} = 'multi_select'
        and count(case when {{ several }} then 1 end) over (partition by {{ among }}) = 0
    )
{%- endmacro %}

{#
    The rows of sets, with those of one answer gathered into one. A row with a bad span is set aside. A blank is no
    answer in a project that was never asked the question, nor on a wholly empty row if most blanks stand beside an answer.
#}
{% macro gathered_sets(rows, columns) %}
    {% set aq, asked = annotation_quality, 'over (partition by project, question)' %}
    {% set has_spans, is_marked = aq.asks_kinds('is_placed'), "label not in ('', '(none)', '(not asked)')" %}
    {% set is_marked = is_marked ~ ' or span_start is not null' * has_spans %}
    {% set keys = ['project', 'question', 'task_id', 'worker_id', 'batch', 'round', 'assignment_id', 'set_aside_as', 'is_approved']
        + ['is_targeted', 'is_balanced', 'is_round_overruled', 'is_model', 'is_expert'] %}
    {% set gathered = {
        'label': "case when is_tick and count(*) > 1 then %s when is_tick or min(is_answer) = 0 then max(label) else %s end" % (aq.joined('label', '\n', 'label'), aq.or_blank(aq.listed_spans() if has_spans else 'null', 'question')),
        'control_label': 'case when is_tick and min(control_label) != max(control_label) then %s else max(control_label) end' % aq.joined('control_label', '\n', 'control_label'),
        'n_rows': 'cast(case when is_tick then 1 else count(*) end as integer)', 'started_at': 'min(started_at)',
    } %}
    {% for name in columns if name not in keys + gathered | list %}
        {% do gathered.update({name: 'max(' ~ name ~ ')'}) %}
    {% endfor %}
    with
        checked as (
            select
                *,
                {{ aq.is_span_row('question') if has_spans else 'false' }} as is_span,
                {{ aq.is_tick_row('question', 'project, question, layout') }}
                and layout like 'one row per answer%' as is_tick,
                {{ 'set_aside_as is null and %s' % aq.is_bad_span() if has_spans else 'false' }} as is_bad,
                case
                    when
                        count(case when {{ is_marked }} then 1 end) {{ asked }} = 0
                        and count(case when {{ is_marked }} then 1 end) over (partition by question) > 0
                    then '(not asked)'
                    when
                        silence = 'silent'
                        and not ({{ is_marked }})
                        and {{ aq.per_question('question', 'says_blank', false) }} = {{ aq.literal(false) }}
                        and 2 * count(nullif(silence, 'silent')) {{ asked }} > count(silence) {{ asked }}
                    then ''
                end as no_answer
            from {{ rows }}
            where {{ aq.kind_has('is_set', aq.kind_of('question')) }}
        ),

        read as (
            select
                {{ aq.replacing(columns, {
                    'set_aside_as': "case when is_span and is_bad then case %s when 'boxes' then 'bad_box' else 'bad_span' end else set_aside_as end" % aq.kind_of('question'),
                    'label': "case when is_span and is_bad then '[' || %s || ']' else coalesce(no_answer, label) end" % (aq.span_text() if has_spans else "''"),
                }) }},
                is_tick,
                is_tick or (is_span and not is_bad) as is_piece,
                case when no_answer is null then 1 else 0 end as is_answer
            from checked
        ),

        pieces as (
            select {{ aq.replacing(columns, gathered) }}, cast(count(*) as integer) as n_pieces
            from read
            where is_piece
            group by {{ keys | join(', ') }}, is_tick, {{ aq.sitting() }}
        )

    select {{ columns | join(', ') }}, false as is_gathered
    from read
    where not is_piece
    union all
    select {{ columns | join(', ') }}, true
    from pieces
    union all
    select
        {{ aq.replacing(columns, {'set_aside_as': "'further_tick'", 'n_rows': 'n_pieces - n_rows', 'is_expert': 'false', 'is_approved': 'cast(null as boolean)'}) }},
        false
    from pieces
    where n_pieces > n_rows
    {% if aq.declared_questions().values() | selectattr('lacks_rows') | list %}
        union all
        {{ aq.absent_answers(rows, columns) }}
    {% endif %}
{% endmacro %}

{# With `blank: no_row`, an empty answer for each worker and task without a row. It is otherwise like the task's first. #}
{% macro absent_answers(rows, columns) %}
    {% set aq, slices = annotation_quality, annotation_quality.slice_columns() %}
    {% set given = "(select * from %s where %s = 'yes' and set_aside_as is null and not is_targeted)" % (rows, aq.per_question('question', 'lacks_rows', 'no')) %}
    {% set changes = {'worker_id': 'absent_id', 'is_model': 'is_absent_model', 'label': "'(none)'", 'n_rows': 0} %}
    {% for name in ['assignment_id', 'started_at', 'seconds', 'is_approved'] %}
        {% do changes.update({name: 'case when false then %s end' % name}) %}
    {% endfor %}
    {% for name in slices %}
        {% do changes.update({name: 'coalesce(own_%s, %s)' % (name, name)}) %}
    {% endfor %}
    select {{ aq.replacing(columns, changes) }}, true
    from
        (
            select
                *,
                row_number() over (
                    partition by project, question, task_id order by round, answered_at, worker_id, batch
                ) as place
            from {{ given }} as given
        ) as tasks
    inner join
        (
            select
                project,
                question,
                worker_id as absent_id,
                is_model as is_absent_model
                {% for name in slices %}
                    , case when min({{ name }}) = max({{ name }}) then min({{ name }}) end as own_{{ name }}
                {% endfor %}
            from {{ given }} as given
            group by project, question, worker_id, is_model
        ) as workers using (project, question)
    where
        place = 1
        and not exists (
            select 1
            from {{ rows }} as own
            where
                own.project = tasks.project
                and own.question = tasks.question
                and own.task_id = tasks.task_id
                and own.worker_id = absent_id
        )
{% endmacro %}
