{# Every text that is given as an answer, a control label or an expert label. #}
{% macro written_answers() -%}
    (
        select project, question, false as is_control, label as written, n_usable as n_uses
        from {{ ref('stg_aq__spellings') }}
        union all
        select project, question, true, control_label, n_usable
        from {{ ref('stg_aq__spellings') }}
        union all
        select project, question, false, label, 0
        from {{ ref('stg_aq__expert_rows') }}
        where project is not null
    )
{%- endmacro %}


{# The models of sets that are in use: those of options, and those of spans. #}
{% macro set_models() %}
    {{ return(['stg_aq__option_sets'] * annotation_quality.uses_kind('multi_select') + ['stg_aq__span_sets'] * annotation_quality.uses_kind('spans')) }}
{% endmacro %}


{# What each written answer stands for as a whole: a class, a rating or a set. #}
{% macro answer_matches() -%}
    {%- set columns = 'project, question, is_control, written, label_key, label, match_text, set_aside_as' -%}
    (
        select {{ columns }}
        from {{ ref('stg_aq__label_matches') }}
        where kind not in ('multi_select', 'spans')
        {% for name in annotation_quality.set_models() %}
            union all
            select {{ columns }}
            from {{ ref(name) }}
        {% endfor %}
    )
{%- endmacro %}


{# The rows of int_aq__<kind>_<name>, for each graded kind that is in use. #}
{% macro graded_rows(name) -%}
    (
        {% for kind in annotation_quality.graded_kinds() %}
            select * from {{ ref('int_aq__' ~ kind ~ '_' ~ name) }} {{ 'union all' if not loop.last }}
        {% else %}
            {{ annotation_quality.constant_rows(annotation_quality.catalogue().graded_columns[name], []) }}
        {% endfor %}
    )
{%- endmacro %}


{# One row per answer to the questions of a kind, with all that its methods need to know of the task. #}
{% macro graded_answers(kind) %}
    with
        questions as (select question_key from {{ ref('stg_aq__questions') }} where kind = '{{ kind }}'),

        answers as (
            select
                votes.question_key,
                votes.task_key,
                votes.round,
                verdicts.period_key,
                votes.slice_key,
                votes.worker_key,
                votes.label_key,
                verdicts.is_as_submitted,
                verdicts.audit_key is not null as is_audited,
                false as is_control,
                health.task_key is not null or experts.label_key is not null as is_known,
                coalesce(experts.label_key, health.control_key) as truth_key
            from
                (
                    select *
                    from {{ ref('stg_aq__votes') }}
                    union all
                    select *
                    from {{ ref('stg_aq__prereview_votes') }}
                ) as votes
            inner join
                {{ ref('int_aq__verdicts') }} as verdicts
                on votes.task_key = verdicts.task_key
                and votes.round = verdicts.round
            left join {{ ref('stg_aq__expert_labels') }} as experts on votes.task_key = experts.task_key
            left join
                {{ ref('int_aq__control_health') }} as health
                on votes.task_key = health.task_key
                and not health.is_suspect
            where votes.question_key in (select question_key from questions)
            union all
            select
                question_key,
                controls.task_key,
                1,
                period_key,
                slice_key,
                worker_key,
                label_key,
                false,
                false,
                true,
                not health.is_suspect,
                controls.control_key
            from {{ ref('stg_aq__control_answers') }} as controls
            inner join {{ ref('int_aq__control_health') }} as health on controls.task_key = health.task_key
            where question_key in (select question_key from questions)
        )

    -- depends_on: {{ ref('stg_aq__problems') }}
    select
        answers.*,
        tasks.draw,
        answers.is_audited
        and {{ annotation_quality.ratio('tasks.draw', 16 ** 10) }}
        < {{ annotation_quality.ratio(annotation_quality.limits().calibration_max_tasks, 'checks.n_audited') }}
        as is_sampled,
        given.position as rating,
        truth.position as true_rating
    from answers
    inner join
        (
            select task_key, {{ annotation_quality.hex_number('substr(digest, 1, 10)') }} as draw
            from (select task_key, md5(task_id) as digest from {{ ref('stg_aq__tasks') }}) as hashed
        ) as tasks
        on answers.task_key = tasks.task_key
    left join {{ ref('stg_aq__audit_checks') }} as checks on answers.question_key = checks.question_key
    inner join {{ ref('int_aq__labels') }} as given on answers.label_key = given.label_key
    left join {{ ref('int_aq__labels') }} as truth on answers.truth_key = truth.label_key
{% endmacro %}


{# One row per set of options, as `set_key`, and option in it. #}
{% macro set_options() -%}
    (
        select distinct sets.label_key as set_key, options.label_key
        from {{ ref('stg_aq__option_sets') }} as sets
        inner join
            {{ ref('stg_aq__label_matches') }} as options
            on sets.project = options.project
            and sets.question = options.question
            and sets.is_control = options.is_control
            and sets.written = options.written
        where sets.label_key is not null and options.label_key is not null
    )
{%- endmacro %}


{# The rows, with one for each option in place of one whose `label_key` is a set. #}
{% macro by_option(rows, columns) -%}
    {%- if annotation_quality.uses_kind('multi_select') -%}
        (
            select {{ columns }}, coalesce(options.label_key, whole.label_key) as label_key
            from {{ rows }} as whole
            left join {{ annotation_quality.set_options() }} as options on whole.label_key = options.set_key
        )
    {%- else -%} {{ rows }}
    {%- endif -%}
{%- endmacro %}


{# A model that exists only with its kind, or else no rows of these columns. #}
{% macro rows_of_kind(kind, name, types) %}
    {{ return(ref(name) if annotation_quality.uses_kind(kind) else '(' ~ annotation_quality.constant_rows(types, []) ~ ')') }}
{% endmacro %}


{% macro position_biases() %}
    {% set types = {'scope_key': 'integer', 'worker_key': 'integer', 'value': 'double', 'ci_low': 'double', 'ci_high': 'double', 'is_biased': 'boolean'} %}
    {{ return(annotation_quality.rows_of_kind('pairwise', 'int_aq__position_bias', types)) }}
{% endmacro %}
