{# The side of the item that an answer names, or NULL. #}
{% macro named_side(answer, left, right) -%}
    case
        when
            {{ left }} != {{ right }}
            and lower({{ answer }}) = lower({{ left }})
            and {{ answer }} != {{ right }}
        then 'left'
        when {{ left }} != {{ right }} and lower({{ answer }}) = lower({{ right }})
        then 'right'
    end
{%- endmacro %}

{# An answer as left, right or tie, from the winner's name or a usual spelling. Other text stays as it is. #}
{% macro chosen_side(answer, left, right, is_by_side) -%}
    coalesce(
        case
            when {{ is_by_side }} and lower({{ answer }}) in ('left', 'right', 'tie') then lower({{ answer }})
        end,
        {{ annotation_quality.named_side(answer, left, right) }},
        {{ annotation_quality.spelt_side(answer) }},
        {{ answer }}
    )
{%- endmacro %}

{# What `answers` says that a pair's answer means. SQL must know that to turn the pair, so Python leaves it alone. #}
{% macro meant(answer, question) -%}
    case
        {% for name, asked in annotation_quality.declared_questions().items() if asked.kind == 'pairwise' %}
            {% for written, meaning in asked.get('answers', {}).items() %}
                {% set key = annotation_quality.literal(written | string | trim | lower) %}
                when
                    {{ annotation_quality.per_question(question, 'name') }}
                    = {{ annotation_quality.literal(name) }}
                    and (
                        {{ annotation_quality.lower_case(answer) }} = {{ key }}
                        or {{ annotation_quality.as_number(answer) }}
                        = {{ annotation_quality.as_number(key) }}
                    )
                then {{ annotation_quality.literal('' if meaning is none else meaning | string) }}
            {% endfor %}
        {% endfor %}
        when true
        then {{ answer }}
    end
{%- endmacro %}

{% macro plain_item(item) %}
    {{ return(annotation_quality.replace_all(annotation_quality.lower_case(item), '[ \u00a0]+', ' ')) }}
{% endmacro %}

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
    becomes a task for each. Items take their commonest spelling, unless two spellings meet in a pair. A word such as
    `left` that answers pairs without such an item is a side, where no answer names an item. A worker who saw both orders has one vote, which is a tie if they contradict themselves.
#}
{% macro oriented_pairs(rows, columns) %}
    {% set aq, alike = annotation_quality, 'partition by project, question, plain' %}
    {% set task = 'partition by project, question, task_id' %}
    {% set turn = task ~ ', pair, worker_id, set_aside_as, ' ~ annotation_quality.sitting() %}
    {% set is_answer = "side in ('left', 'right', 'tie')" %}
    with
        given as (
            select
                {{ aq.replacing(columns, {'label': aq.meant('label', 'question'), 'control_label': aq.meant('control_label', 'question')}) }}
            from {{ rows }}
            where {{ aq.kind_of('question') }} = 'pairwise'
        ),

        shown as (
            select
                project,
                question,
                item,
                {{ aq.plain_item('item') }} as plain,
                {{ aq.plain_item('rival') }} as plain_rival,
                rival,
                count(*) as n
            from
                (
                    select project, question, left_item as item, right_item as rival
                    from given
                    union all
                    select project, question, right_item, left_item
                    from given
                ) as sides
            group by project, question, item, rival
        ),

        items as (
            select
                project as item_project,
                question as item_question,
                item,
                case
                    when
                        max(max(case when plain = plain_rival and item != rival then 1 else 0 end)) over (
                            {{ alike }}
                        )
                        = 1
                    then item
                    else
                        first_value(item) over (
                            {{ alike }}
                            order by sum(n) desc, item
                            rows between unbounded preceding and unbounded following
                        )
                end as name
            from shown
            group by project, question, plain, item
        ),

        readings as (
            select
                *,
                {{ aq.named_side('label', 'left_item', 'right_item') }} as named,
                {{ aq.spelt_side('label') }} as spelt,
                case lower(label) when 'right' then 'left' when 'b' then 'a' else lower(label) end as word
            from given
        ),

        worded as (
            select
                *,
                spelt is not null
                and count(case when named is null then 1 end) over (partition by project, question, word)
                > 0 as is_side_word,
                count(case when spelt is null then named end) over (partition by project, question)
                = 0 as is_by_side
            from readings
        ),

        sided as (
            select
                {{ aq.replacing(columns, {'left_item': 'lefts.name', 'right_item': 'rights.name'}) }},
                coalesce(case when is_side_word and is_by_side then spelt end, named, spelt, label) as side,
                {{ aq.chosen_side('control_label', 'left_item', 'right_item', 'is_by_side') }}
                as control_side,
                is_side_word and not is_by_side and named != spelt as is_unclear,
                is_side_word and is_by_side as is_by_side,
                {{ aq.pair_name('lefts.name', 'rights.name') }} as pair,
                case
                    when lefts.name < rights.name then 1 when lefts.name > rights.name then -1 else 0
                end as direction
            from worded
            {% for side in ['left', 'right'] %}
                left join
                    items as {{ side }}s
                    on project = {{ side }}s.item_project
                    and question = {{ side }}s.item_question
                    and {{ side }}_item = {{ side }}s.item
            {% endfor %}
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
                < 0 as is_swapped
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
            'task_content': "case when layout like 'Amazon%' then task_content end",
            'fault': "coalesce(fault, case when is_unclear then 'Task \"' || task_id || '\" has the answer ' || label"
                ~ " || ', which could name an item or a side. Write left or right, and give no item such a name.' end)",
        }) }},
        false as is_gathered,
        task_id as written_task_id,
        is_swapped,
        case side when 'left' then 1 when 'tie' then 0 when 'right' then -1 end as shown_side,
        is_by_side
    from repeated
{% endmacro %}

{# What tells a worker's passes over one task apart, before rounds are worked out. #}
{% macro sitting() -%}
    round{{ ', cast(answered_at as date)' if annotation_quality.setting('aq_round_gap_days') }}
{%- endmacro %}
