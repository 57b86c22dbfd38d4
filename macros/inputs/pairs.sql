{# A pairwise answer as left, right or tie, from the winner's name or a usual spelling. Other text stays as it is. #}
{% macro chosen_side(answer, left, right) -%}
    case
        when
            {{ left }} != {{ right }}
            and lower({{ answer }}) = lower({{ left }})
            and {{ answer }} != {{ right }}
        then 'left'
        when {{ left }} != {{ right }} and lower({{ answer }}) = lower({{ right }})
        then 'right'
        else coalesce({{ annotation_quality.spelt_side(answer) }}, {{ answer }})
    end
{%- endmacro %}


{% macro spelt_side(answer) -%}
    {%- set forms = '%s model%s response%s answer%s option%s output%s winner%s winnermodel%s %sisbetter %sbetter %swins %svote' -%}
    {%- set spellings = {
        'left': forms.replace('%s', 'a').split() + forms.replace('%s', 'left').split() + ['first', 'a>b', 'a>>b'],
        'right': forms.replace('%s', 'b').split() + forms.replace('%s', 'right').split() + ['second', 'b>a', 'b>>a'],
        'tie': 'tie tied tievote winnertie tiebothbad bothbad bothbadvote botharebad bothgood both draw equal same neither a=b'.split(),
    } -%}
    case
        {% for side, words in spellings.items() %}
            when {{ answer }} = '{{ side }}' then '{{ side }}'
        {% endfor %}
        when {{ answer }} = ''
        then null
        {% for side, words in spellings.items() %}
            when
                {{ annotation_quality.replace_all('lower(' ~ answer ~ ')', '[-_ ()\\[\\]]', '') }}
                in ('{{ words | join("', '") }}')
            then '{{ side }}'
        {% endfor %}
    end
{%- endmacro %}


{% macro turned(side, is_swapped) -%}
    case
        when {{ is_swapped }} and {{ side }} = 'left'
        then 'right'
        when {{ is_swapped }} and {{ side }} = 'right'
        then 'left'
        else {{ side }}
    end
{%- endmacro %}


{# The same text for a pair in either order. #}
{% macro pair_name(left, right) -%}
    case
        when {{ left }} < {{ right }}
        then {{ left }} || '|' || {{ right }}
        else {{ right }} || '|' || {{ left }}
    end
{%- endmacro %}


{#
    The rows, with each task's pair turned the way that most of its workers saw it. An id that has several pairs
    becomes a task for each. A worker who saw both orders has one vote, which is a tie if they contradict themselves.
#}
{% macro oriented_pairs(rows, columns) %}
    {% set task = 'partition by project, question, task_id' %}
    {% set turn = task ~ ', pair, worker_id, set_aside_as, ' ~ annotation_quality.sitting() %}
    {% set is_answer = "side in ('left', 'right', 'tie')" %}
    with
        sided as (
            select
                *,
                {{ annotation_quality.chosen_side('label', 'left_item', 'right_item') }} as side,
                {{ annotation_quality.chosen_side('control_label', 'left_item', 'right_item') }}
                as control_side,
                {{ annotation_quality.pair_name('left_item', 'right_item') }} as pair,
                case
                    when left_item < right_item then 1 when left_item > right_item then -1 else 0
                end as direction
            from {{ rows }}
            where {{ annotation_quality.kind_of('question') }} = 'pairwise'
        ),

        placed as (
            select
                *,
                min(pair) over ({{ task }}) != max(pair) over ({{ task }}) as has_several_pairs,
                direction * case
                    coalesce(
                        nullif(
                            sign(
                                sum(case when set_aside_as is null and not is_model then direction end) over (
                                    {{ task }}, pair
                                )
                            ),
                            0
                        ),
                        sign(
                            max(case when set_aside_as is null and not is_model then direction end) over (
                                {{ task }}, pair
                            )
                        ),
                        sign(sum(direction) over ({{ task }}, pair))
                    )
                    when -1
                    then -1
                    else 1
                end
                < 0 as is_swapped,
                -- Items may be called A and B, and then only one reading can hold for all rows.
                {{ annotation_quality.any_true() }} (
                    lower(label) in ('a', 'b') and lower(label) not in (lower(left_item), lower(right_item))
                ) over (partition by project, question) as has_lettered_sides
            from sided
        ),

        repeated as (
            select
                *,
                min(case when {{ is_answer }} then direction end) over ({{ turn }})
                != max(case when {{ is_answer }} then direction end) over ({{ turn }})
                and {{ is_answer }}
                and set_aside_as is null as saw_both,
                min({{ annotation_quality.turned('side', 'is_swapped') }}) over ({{ turn }})
                != max({{ annotation_quality.turned('side', 'is_swapped') }}) over ({{ turn }}) as contradicts
            from placed
        )

    select
        {{ annotation_quality.replacing(columns, {
            'task_id': "case when has_several_pairs and pair is not null then task_id || '|' || pair else task_id end",
            'label': "case when saw_both and contradicts then 'tie' else " ~ annotation_quality.turned('side', 'is_swapped') ~ ' end',
            'control_label': annotation_quality.turned('control_side', 'is_swapped'),
            'left_item': 'case when is_swapped then right_item else left_item end',
            'right_item': 'case when is_swapped then left_item else right_item end',
            'set_aside_as': "case when saw_both and is_swapped then 'other_order' else set_aside_as end",
            'fault': "coalesce(fault, case when has_lettered_sides and lower(label) in ('a', 'b') and side != " ~ annotation_quality.spelt_side('label')
                ~ " then 'Task \"' || task_id || '\" has the answer ' || label || ', which could name an item or a side. Write left or right.' end)",
        }) }},
        task_id as written_task_id,
        is_swapped,
        case side when 'left' then 1 when 'tie' then 0 when 'right' then -1 end as shown_side
    from repeated
    union all
    select {{ columns | join(', ') }}, null, false, null
    from {{ rows }}
    where {{ annotation_quality.kind_of('question') }} != 'pairwise'
{% endmacro %}


{# What tells a worker's passes over one task apart, before rounds are worked out. #}
{% macro sitting() -%}
    round{{ ', cast(answered_at as date)' if annotation_quality.setting('aq_round_gap_days') }}
{%- endmacro %}
