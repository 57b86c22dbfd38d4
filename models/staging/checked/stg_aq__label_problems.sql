-- Labels that are undeclared, that may mean no answer, or that are not single labels.
{% set limits = annotation_quality.limits() %}
select
    undeclared.project,
    'undeclared_labels' as code,
    case
        when coalesce(max(shares.undeclared), 0) > {{ limits.max_undeclared_share }}
        then 'error'
        else 'warning'
    end as severity,
    sum(n_uses) as n_rows,
    'Project "'
    || undeclared.project
    || '": '
    || cast(
        {{ annotation_quality.round_to('100 * coalesce(max(shares.undeclared), 0)', 1) }} as decimal(4, 1)
    )
    || '% of the rows have a label that aq_labels does not declare (the limit is {{ "%g" % (100 * limits.max_undeclared_share) }}%). Undeclared, in any input: '
    || {{ annotation_quality.joined("'\"' || label || '\"'", ', ', 'place') }}
    || '. Add them to aq_labels or, if they mean no answer, to aq_missing_labels.' as message
from
    (
        select
            project,
            label,
            sum(n_uses) as n_uses,
            row_number() over (partition by project order by sum(n_uses) desc, label) as place
        from {{ ref('stg_aq__label_matches') }}
        where set_aside_as = 'undeclared_label'
        group by project, label
    ) as undeclared
left join
    (
        select
            project,
            cast(sum(case when outcome = 'undeclared_label' then n end) as {{ annotation_quality.double() }})
            / sum(n) as undeclared
        from {{ ref('stg_aq__outcome_counts') }}
        group by project
    ) as shares
    on undeclared.project = shares.project
where place <= {{ limits.max_listed_labels }}
group by undeclared.project
union all
select
    project,
    'no_answer_as_label',
    case when sum(n_uses) > {{ limits.max_no_answer_share }} * max(n_answers) then 'doubt' else 'warning' end,
    sum(n_uses),
    'The label "'
    || min(label)
    || '" is scored as a class. If it means no answer, list it in aq_missing_labels. '
    || 'If it is a class, declare it in aq_labels.'
from
    (
        select
            *,
            sum(case when is_control then 0 else n_uses end) over (partition by project) as n_answers,
            {{ annotation_quality.any_true() }} (match_text = '+') over (partition by project) as has_plus
        from {{ ref('stg_aq__label_matches') }}
    ) as labels
where
    (match_text in ('na', 'n/a', '#n/a', 'null', 'nan') or (match_text in ('-', '--') and not has_plus))
    and label_key is not null
    and not is_declared
group by project
union all
select
    project,
    'too_many_classes',
    'error',
    0,
    'Project "'
    || project
    || '" has '
    || count(distinct label_key)
    || ' different labels in '
    || sum(n_uses)
    || ' answers. '
    || 'Is the label column free text? Name the right one with aq_columns: {label: "its name"}. '
    || 'Up to {{ limits.max_classes }} classes are allowed; declare rare ones in aq_labels.'
from {{ ref('stg_aq__label_matches') }}
where label_key is not null
group by project
having
    count(distinct label_key) > {{ limits.max_classes }}
    or (
        not {{ annotation_quality.any_true() }} (is_declared)
        and count(distinct case when n_uses > 0 then label_key end)
        > greatest({{ limits.min_free_text_labels }}, {{ limits.min_free_text_share }} * sum(n_uses))
    )
union all
select
    given.project,
    'not_single_labels',
    'error',
    0,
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
