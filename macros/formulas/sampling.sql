{# Selects about how the work was drawn and checked. #}
{# One row per task and expert. `label_key` is NULL where they contradict themselves. Rows without an id are one expert's. #}
{% macro expert_checks() -%}
    (
        select
            experts.task_key,
            experts.expert_id,
            min(experts.task_id) as task_id,
            case
                when min(matches.label_key) = max(matches.label_key) then min(matches.label_key)
            end as label_key,
            {{ annotation_quality.any_true() }} (experts.sampling = 'random') as is_random,
            {{ annotation_quality.any_true() }} (experts.sampling = 'balanced') as is_balanced
        from {{ ref('stg_aq__expert_rows') }} as experts
        inner join
            {{ annotation_quality.meanings('expert') }} as matches
            on experts.project = matches.project
            and experts.question = matches.question
            and experts.label = matches.label
        where matches.label_key is not null
        group by experts.task_key, experts.expert_id
    )
{%- endmacro %}

{# Rows of tasks or control answers, once for each `trial` of stg_aq__clusters, with the `bundle` that they are resampled in. #}
{% macro in_trials(rows) %}
    {{ return('(select tried.*, coalesce(clusters.trial, 0) as trial, clusters.bundle from %s as tried left join %s as clusters on tried.task_key = clusters.task_key)'
        % (rows, ref('stg_aq__clusters'))) }}
{% endmacro %}

{# Repeats each row of answers for every part of the work that it is in: one `level` of each `factor`. #}
{% macro in_parts(rows) -%}
    {%- set levels = {'period': 'period_key', 'day': 'day_key', 'worker': 'worker_key'} -%}
    {%- if annotation_quality.has_batches_in_periods() -%}
        {%- do levels.update({'batch': 'batch_key'}) -%}
    {%- endif -%}
    (
        {% for factor, key in levels.items() %}
            select placed.*, '{{ factor }}' as factor, cast({{ key }} as bigint) as level
            from {{ rows }} as placed {{ 'union all' if not loop.last }}
        {% endfor %}
        {% if annotation_quality.slice_columns() %}
            union all
            select
                placed.*,
                'slice_' || {{ annotation_quality.as_string('members.slice_number') }},
                members.scope_key
            from {{ rows }} as placed
            inner join {{ ref('stg_aq__slice_members') }} as members on placed.slice_key = members.slice_key
        {% endif %}
    )
{%- endmacro %}

{# Otherwise the batches are the periods. #}
{% macro has_batches_in_periods() %}
    {{ return(annotation_quality.setting('aq_period') not in [none, 'batch']) }}
{% endmacro %}

{% macro day_key(time) %}
    {{ return('cast(coalesce(floor(%s), 0) as bigint)' % annotation_quality.ratio(annotation_quality.epoch_seconds(time), 86400)) }}
{% endmacro %}

{# Of a row of stg_aq__tasks. #}
{% macro batch_key() %}
    {{ return(annotation_quality.draw('md5(batch)') if annotation_quality.has_batches_in_periods() else 0) }}
{% endmacro %}

{#
    The first-round votes of the questions that buy more votes after a disagreement. `is_later` marks those that were so bought.
    Where times do not give the order, the first votes are taken to hold a disagreement, since more followed.
#}
{% macro ordered_votes() -%}
    {%- set task = 'partition by task_key order by' -%}
    (
        with
            drawn as (
                select
                    votes.*,
                    n_first,
                    allowed_spread,
                    position,
                    case when is_timed then answered_at end as ordered_at,
                    md5(task_id || '|' || worker_id) as lot
                from {{ ref('stg_aq__votes') }} as votes
                inner join
                    {{ annotation_quality.part('stg_aq__problems', 'escalations') }} as rules
                    on votes.question_key = rules.question_key
                inner join {{ ref('stg_aq__tasks') }} as tasks on votes.task_key = tasks.task_key
                inner join {{ ref('stg_aq__workers') }} as workers on votes.worker_key = workers.worker_key
                inner join {{ ref('int_aq__labels') }} as labels on votes.label_key = labels.label_key
                where votes.round = 1
            ),
            apart as (
                select
                    *,
                    row_number() over ({{ task }} ordered_at nulls last, lot) = 1 as is_first,
                    coalesce(
                        abs(position - first_value(position) over ({{ task }} ordered_at nulls last, lot)),
                        abs(
                            sign(
                                label_key
                                - first_value(label_key) over ({{ task }} ordered_at nulls last, lot)
                            )
                        )
                    ) as gap
                from drawn
            ),
            paired as (
                select
                    *,
                    row_number() over ({{ task }} is_first desc, least(gap, allowed_spread + 0.005) desc, lot)
                    <= 2 as is_in_dispute
                from apart
            )
        select
            *,
            row_number() over ({{ task }} ordered_at nulls last, is_in_dispute desc, lot)
            > n_first as is_later
        from paired
    )
{%- endmacro %}
