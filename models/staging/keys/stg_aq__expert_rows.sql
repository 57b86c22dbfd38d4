-- One row per expert label and task that it applies to. `task_key` is NULL when there is none.
-- An empty set is work `undone` if other rows spell out (none), or if only they name their worker.
-- A queue starts out empty, so there it is undone unless it names one.
{% set aq = annotation_quality %}
{% set has_pairs, has_sets = aq.uses_kind('pairwise'), aq.uses_kinds('is_set', true) %}
{% set pair = ', left_item, right_item' if has_pairs else '' %}
{% set keys = 'task_id, project, question, expert_id, ' ~ aq.column_name('sample') ~ pair %}
{% set meant = aq.meant('label', 'asked') %}

with
    -- Where the table names no question, there is only one.
    written as (
        select *, coalesce(question, only_question) as asked
        from
            (
                {{ aq.optional_input('aq_expert_labels', ['task_id', 'label'], ['project', 'question', 'sample', 'expert_id', 'queue', 'worker_id']) }}
            ) as given
        cross join (select min(question) as only_question from {{ aq.questions() }} as questions) as form
    ),

    {% if has_sets %}
        {% set has_spans = aq.uses_kinds('is_placed', true) %}
        checked as (
            select
                *,
                {{ aq.is_span_row('asked') if has_spans else 'false' }} as is_span,
                {{ aq.is_tick_row('asked', 'project, question') }} and queue is null as is_tick,
                case
                    when count(case when lower(label) = '(none)' then 1 end) over (partition by question) > 0
                    then 'undone'
                    when worker_id is not null
                    then null
                    when count(worker_id) over (partition by question) > 0
                    then 'undone'
                    when
                        queue is not null
                        and {{ aq.per_question('asked', 'says_blank', false) }} = {{ aq.literal(false) }}
                    then 'undone in a queue'
                end as silence
            from written
        ),
    {% endif %}

    given as (
        {% if has_sets %}
            select
                {{ keys }},
                case
                    when is_tick
                    then nullif({{ aq.joined('label', '\n', 'label') }}, '')
                    else
                        coalesce(
                            {{ aq.listed_spans() if has_spans else 'null' }},
                            case when count(label) > 0 then '(none)' end
                        )
                end as label,
                min(silence) as silence
            from checked
            where is_span or is_tick
            group by {{ keys }}, is_tick
            union all
            select {{ keys }}, {{ meant }}, silence
            from checked
            where not (is_span or is_tick)
        {% else %}select {{ keys }}, {{ meant }} as label, {{ aq.as_string('null') }} as silence from written
        {% endif %}
        union all
        select
            task_id,
            project,
            question,
            worker_id,
            case when is_targeted then 'targeted' when is_balanced then 'balanced' end {{ pair }},
            label,
            null
        from {{ aq.rows() }}
        where is_expert and label != '(not asked)'
    ),

    names as (
        select *, task_id as name
        from {{ ref('stg_aq__tasks') }}
        {% if has_pairs %}
            union all
            select *, written_task_id
            from {{ ref('stg_aq__tasks') }}
            where written_task_id != task_id
        {% endif %}
    )

select
    tasks.project,
    tasks.question,
    tasks.task_key,
    given.project as written_project,
    given.question as written_question,
    given.task_id,
    given.expert_id,
    {% set label = "case when given.label is null and given.silence is not null then '' else %s end" % aq.or_blank('given.label', 'tasks.question') %}
    case
        when given.label is null and {{ aq.per_question('tasks.question', 'blank') }} = 'answer'
        then coalesce(given.silence, 'nothing')
    end as silence,
    {% if has_pairs %}
        {% set side = aq.chosen_side("coalesce(given.label, '')", 'coalesce(given.left_item, tasks.left_item)', 'coalesce(given.right_item, tasks.right_item)', 'tasks.is_by_side') %}
        {% set is_turned = '(given.left_item != tasks.left_item and (given.left_item = tasks.right_item or %s != %s))' % (aq.plain_item('given.left_item'), aq.plain_item('tasks.left_item')) %}
        case
            when {{ aq.kind_of('tasks.question') }} = 'pairwise'
            then {{ aq.turned(side, is_turned) }}
            else {{ label }}
        end as label,
        tasks.has_both_orders
        and given.left_item is null
        and {{ aq.spelt_side('given.label') }} in ('left', 'right') as is_order_unknown,
    {% else %} {{ label }} as label,
    {% endif %}
    coalesce(lower(given.{{ aq.column_name('sample') }}), 'random') as sampling
from given
left join
    names as tasks
    on given.task_id = tasks.name
    and coalesce(given.project, tasks.project) = tasks.project
    and coalesce(given.question, tasks.question) = tasks.question
    {% if has_pairs %}
        and coalesce(
            {{ aq.pair_name(aq.plain_item('given.left_item'), aq.plain_item('given.right_item')) }}
            = {{ aq.pair_name(aq.plain_item('tasks.left_item'), aq.plain_item('tasks.right_item')) }},
            tasks.name = tasks.task_id
        )
    {% endif %}
-- A wide table leaves a question blank where it was not asked.
where given.label is not null or tasks.task_key is not null or given.question is null
