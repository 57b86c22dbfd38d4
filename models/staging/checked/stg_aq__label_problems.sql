-- Labels that are undeclared, that may mean no answer, or that are not single labels.
{% set limits = annotation_quality.limits() %}
select
    undeclared.project,
    undeclared.question,
    'undeclared_labels' as code,
    case
        when coalesce(max(shares.undeclared), 0) > {{ limits.max_undeclared_share }}
        then 'error'
        else 'warning'
    end as severity,
    sum(n_uses) as n_rows,
    {{ annotation_quality.subject('undeclared') }}
    || ': '
    || cast(
        {{ annotation_quality.round_to('100 * coalesce(max(shares.undeclared), 0)', 1) }} as decimal(4, 1)
    )
    || '% of the rows have '
    || case
        kind
        when 'rating'
        then 'an answer that is no number on the scale'
        when 'multi_select'
        then 'an option that aq_labels does not declare'
        when 'pairwise'
        then 'an answer that is not left, right, tie or an item of its pair'
        else 'a label that aq_labels does not declare'
    end
    || ' (the limit is {{ "%g" % (100 * limits.max_undeclared_share) }}%). Undeclared, in any input: '
    || {{ annotation_quality.joined("'\"' || label || '\"'", ', ', 'place') }}
    || case
        kind
        when 'pairwise'
        then '. Rewrite them'
        when 'rating'
        then '. Add them to aq_labels, with a position,'
        else '. Add them to aq_labels'
    end
    || ' or, if they mean no answer, list them in aq_missing_labels.' as message
from
    (
        select
            project,
            question,
            {{ annotation_quality.per_question('question', 'kind', 'choice') }} as kind,
            label,
            sum(n_uses) as n_uses,
            row_number() over (partition by project, question order by sum(n_uses) desc, label) as place
        from {{ ref('stg_aq__label_matches') }}
        where set_aside_as = 'undeclared_label'
        group by project, question, label
    ) as undeclared
left join
    (
        select
            project,
            question,
            cast(sum(case when outcome = 'undeclared_label' then n end) as {{ annotation_quality.double() }})
            / sum(n) as undeclared
        from {{ ref('stg_aq__outcome_counts') }}
        group by project, question
    ) as shares
    on undeclared.project = shares.project
    and undeclared.question = shares.question
where place <= {{ limits.max_listed_labels }}
group by undeclared.project, undeclared.question, kind
union all
select
    project,
    question,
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
            sum(case when is_control then 0 else n_uses end) over (
                partition by project, question
            ) as n_answers,
            {{ annotation_quality.any_true() }} (match_text = '+') over (
                partition by project, question
            ) as has_plus
        from {{ ref('stg_aq__label_matches') }}
    ) as labels
where
    (match_text in ('na', 'n/a', '#n/a', 'null', 'nan') or (match_text in ('-', '--') and not has_plus))
    and label_key is not null
    and not is_declared
group by project, question
union all
select
    project,
    question,
    'too_many_classes',
    'error',
    0,
    {{ annotation_quality.subject('matches') }}
    || ' has '
    || count(distinct label_key)
    || ' different labels in '
    || sum(n_uses)
    || ' answers. '
    || 'Is the label column free text? Name the right one with aq_columns: {label: "its name"}. '
    || 'Up to {{ limits.max_classes }} classes are allowed; declare rare ones in aq_labels. '
    || 'If the answers are scores, give the question the kind rating in aq_questions.'
from {{ ref('stg_aq__label_matches') }} as matches
where label_key is not null and kind != 'rating'
group by project, question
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
    given.question,
    'not_single_labels',
    'error',
    0,
    {{ annotation_quality.subject('given') }}
    || ' has answers such as "'
    || substr(replace(min(given.spelling), chr(10), ' | '), 1, 80)
    || '", which are not single labels. If they list options, set aq_questions: {'
    || given.question
    || ': {kind: multi_select}}, with their separator if it is no bar. '
    || 'An export tells its own kinds with aq_questions: auto. Otherwise name another column with aq_columns or, if this really is one label, declare it in aq_labels.'
from {{ ref('stg_aq__label_matches') }} as given
-- Two of the project's labels with a separator between them are a multi-select answer; 2,0 is a number.
{% for side, pattern in [('head', '^([^,;|]*[^,;| ]) *[,;|]'), ('tail', '[,;|] *([^,;|]*[^,;|0])$')] %}
    left join
        (select distinct project, question, spelling from {{ ref('stg_aq__label_matches') }}) as {{ side }}
        on given.project = {{ side }}.project
        and given.question = {{ side }}.question
        and {{ annotation_quality.extracted('given.spelling', pattern) }} = {{ side }}.spelling
{% endfor %}
where
    given.kind != 'rating'
    and given.n_uses > 0
    and given.label_key is not null
    and not given.is_declared
    and (
        (head.spelling is not null and tail.spelling is not null)
        or {{ annotation_quality.extracted('given.spelling', '\\n|^\\[ *[\\[{]|^\\[ *["\'0-9].*,.*\\]$|^[{] *["\']', 0) }}
        is not null
    )
group by given.project, given.question
union all
select
    project,
    question,
    'numeric_scale',
    'hint',
    sum(n_uses),
    'Every label is a number, and each is scored as a class of its own. If they are ratings, set aq_questions: {'
    || question
    || ': {kind: rating}}, so that a near miss counts for less.'
from {{ ref('stg_aq__label_matches') }}
where
    kind = 'choice'
    and label_key is not null
    and {{ annotation_quality.per_question('question', 'kind', 'unsaid') }} = 'unsaid'
group by project, question
having
    count(distinct label_key) >= {{ limits.min_scale_points }}
    and count({{ annotation_quality.as_number('match_text') }}) = count(*)
    and count(position) = 0
