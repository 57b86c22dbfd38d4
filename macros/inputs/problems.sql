{# The checks behind stg_aq__problems. Each select gives a severity and a message that names cause and fix. #}
{% macro annotation_problems() %}
    select 'error' as severity, min(fault) as message
    from {{ ref('stg_aq__spellings') }}
    having count(fault) > 0
    union all
    select
        'error',
        'aq_annotations has no usable row: '
        || coalesce({{ annotation_quality.joined("n || ' ' || outcome", ', ', 'outcome') }}, 'it is empty')
        || '. Each row needs a task, a worker and a label; aq_columns says where they are.'
    from (select outcome, sum(n) as n from {{ ref('stg_aq__outcome_counts') }} group by outcome) as outcomes
    having count(case when outcome in ('vote', 'control') then 1 end) = 0
    union all
    select distinct
        'error',
        'Project "'
        || project
        || '" has a batch named "all", the name of the whole project. Rename the batch.'
    from {{ ref('stg_aq__calendar') }}
    where period = 'all' and is_in_series
    union all
    select
        'warning',
        'The status "'
        || unknown_status
        || '" is unknown, so its rows count. To set them aside, call it "rejected".'
    from {{ ref('stg_aq__spellings') }}
    where unknown_status is not null
    group by unknown_status
    {% if not annotation_quality.setting('aq_round_gap_days') %}
        union all
        select
            'hint',
            'Workers voted again on a task two or more weeks later ('
            || count(*)
            || ' times), and only their latest vote counts. '
            || 'If that was re-annotation, set aq_round_gap_days: 14 to measure it.'
        from
            (
                select task_key
                from {{ ref('stg_aq__repeats') }}
                where outcome in ('vote', 'superseded')
                group by task_key, worker_key, round
                having max(answered_at) >= min(answered_at) + interval 14 day
            ) as late_repeats
        having count(*) > 0
        {% endif %} {% set unit = annotation_quality.setting('aq_period') %}
    {% if unit %}
        union all
        select
            'warning',
            'aq_period is {{ unit }}, but no row has a {{ "batch" if unit == "batch" else "time" }}, so all are undated.'
        from {{ ref('stg_aq__calendar') }}
        having not bool_or(is_in_series)
    {% endif %}
{% endmacro %}


{% macro label_problems() %}
    {% set max_classes = 5000 %}
    select
        case when coalesce(max(shares.undeclared), 0) > 0.05 then 'error' else 'warning' end,
        'Project "'
        || undeclared.project
        || '": '
        || cast(round(100 * coalesce(max(shares.undeclared), 0), 1) as string)
        || '% of the rows have a label that aq_labels does not declare (the limit is 5%). Undeclared, in any input: '
        || {{ annotation_quality.joined("'\"' || label || '\"'", ', ', 'place') }}
        || '. Add them to aq_labels or, if they mean no answer, to aq_missing_labels.'
    from
        (
            select
                project,
                label,
                row_number() over (partition by project order by sum(n_uses) desc, label) as place
            from {{ ref('stg_aq__label_matches') }}
            where set_aside_as = 'undeclared_label'
            group by project, label
        ) as undeclared
    left join
        (
            select
                project,
                cast(sum(case when outcome = 'undeclared_label' then n end) as double) / sum(n) as undeclared
            from {{ ref('stg_aq__outcome_counts') }}
            group by project
        ) as shares
        on undeclared.project = shares.project
    where place <= 10
    group by undeclared.project
    union all
    select distinct
        'warning',
        'Project "'
        || project
        || '" has the label "'
        || label
        || '", which is scored as a class. If it means no answer, list it in aq_missing_labels.'
    from {{ ref('stg_aq__label_matches') }}
    where match_text in ('na', 'n/a', '#n/a', 'null', 'nan') and label_key is not null and not is_declared
    union all
    select
        'error',
        'Project "'
        || project
        || '" has '
        || count(distinct label_key)
        || ' different labels in '
        || sum(n_uses)
        || ' answers. '
        || 'Is the label column free text? Name the right one with aq_columns: {label: "its name"}. '
        || 'Up to {{ max_classes }} classes are allowed; declare rare ones in aq_labels.'
    from {{ ref('stg_aq__label_matches') }}
    where label_key is not null
    group by project
    having
        count(distinct label_key) > {{ max_classes }}
        or (
            not bool_or(is_declared)
            and count(distinct case when n_uses > 0 then label_key end) > greatest(50, sum(n_uses) / 2)
        )
    union all
    select
        'error',
        'Project "'
        || given.project
        || '" has answers such as "'
        || substr(replace(min(given.spelling), chr(10), ' | '), 1, 80)
        || '". Spans, boxes and multi-select answers are not single labels, and cannot be scored. '
        || 'Name another column with aq_columns or, if this really is one label, declare it in aq_labels.'
    from {{ ref('stg_aq__label_matches') }} as given
    -- Two of the project's labels with a separator between them are a multi-select answer; 2,0 is a number.
    {% for side, pattern in [('head', '^([^,;|]*[^,;| ]) *[,;|]'), ('tail', '[,;|] *([^,;|]*[^,;|0])$')] %}
        left join
            (select distinct project, spelling from {{ ref('stg_aq__label_matches') }}) as {{ side }}
            on given.project = {{ side }}.project
            and {{ annotation_quality.extracted('given.spelling', pattern) }} = {{ side }}.spelling
    {% endfor %}
    where
        given.n_uses > 0
        and given.label_key is not null
        and not given.is_declared
        and (
            (head.spelling is not null and tail.spelling is not null)
            or {{ annotation_quality.extracted('given.spelling', '\\n|^\\[ *[\\[{]|^\\[ *["\'0-9].*,.*\\]$|^[{] *["\']', 0) }}
            is not null
        )
    group by given.project
{% endmacro %}


{% macro optional_input_problems() %}
    select
        'error',
        'aq_worker_skills gives worker "'
        || worker_id
        || '" the skill '
        || written_skill
        || '. A skill is an accuracy from 0 to 1: write 85% as 0.85.'
    from {{ ref('stg_aq__given_skills') }}
    where not coalesce(skill between 0 and 1, false)
    union all
    select 'error', 'aq_worker_skills gives worker "' || worker_id || '" several skills. Keep one.'
    from {{ ref('stg_aq__given_skills') }}
    where is_used and worker_key is not null
    group by worker_key, worker_id
    having min(skill) != max(skill)
    union all
    select 'warning', 'No row of aq_worker_skills matches a worker. Check its worker_id and project.'
    from {{ ref('stg_aq__given_skills') }}
    having count(*) > 0 and count(worker_key) = 0
    union all
    select 'warning', 'No row of aq_labels matches a project. Check its project column.'
    from {{ ref('stg_aq__declared_labels') }}
    having count(*) > 0 and count(project) = 0
    union all
    select
        'error',
        'aq_labels gives "'
        || label
        || '" the position '
        || {{ annotation_quality.joined('written_position', ' and ', 'written_position') }}
        || '. Give one number.'
    from {{ ref('stg_aq__declared_labels') }}
    group by project, label
    having count(written_position) > count(position) or min(position) != max(position)
    union all
    select
        'warning',
        'aq_labels gives only some labels of project "'
        || project
        || '" a position, so it has no ordered metrics.'
    from {{ ref('stg_aq__declared_labels') }}
    where project is not null
    group by project
    having
        count(distinct case when position is not null then label end) between 1 and count(distinct label) - 1
    union all
    select distinct 'error', 'aq_expert_labels: sample holds "' || sample || '". Write random or targeted.'
    from {{ ref('stg_aq__expert_rows') }}
    where sample not in ('random', 'targeted')
    union all
    select
        'warning',
        count(*)
        || ' expert labels match no task, such as "'
        || coalesce(min(task_id), '')
        || '". Check their task_id and project.'
    from {{ ref('stg_aq__expert_rows') }}
    where task_key is null
    having count(*) > 0
    union all
    select
        'warning',
        'Expert labels conflict on '
        || count(*)
        || ' tasks, such as "'
        || min(task_id)
        || '", and are set aside. Keep one per task.'
    from {{ ref('stg_aq__expert_labels') }}
    inner join {{ ref('stg_aq__tasks') }} using (task_key)
    where label_key is null
    having count(*) > 0
    union all
    select distinct
        'error',
        'aq_gates sets limits for project "'
        || project
        || '", which is not in aq_annotations. Correct the name.'
    from ({{ annotation_quality.gate_limit_rows() }}) as limits
    where project is not null and project not in (select project from {{ ref('stg_aq__calendar') }})
{% endmacro %}


{% macro stop_on_errors(problems) %}
    {% if execute and not flags.EMPTY %}
        {% set errors = run_query('select message from ' ~ problems ~ " where severity = 'error' order by message limit 5") %}
        {% if errors | length %}
            {% do annotation_quality.stop(errors.columns[0].values() | join('\n')) %}
        {% endif %}
    {% endif %}
{% endmacro %}
