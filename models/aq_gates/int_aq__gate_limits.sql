-- One row per question and gate that applies to it: the limit that wins.
{{ annotation_quality.config_with_settings() }}
with
    given as (
        select *, {{ annotation_quality.normalised_label('label') }} as normalised
        from ({{ annotation_quality.gate_limit_rows() }}) as written
    ),

    matched as (
        select
            given.*,
            questions.question_key,
            labels.label as known_label,
            labels.label_key,
            given.kinds like '%,' || questions.measured_as || ',%' as suits_kind
        from given
        inner join
            {{ ref('int_aq__scopes') }} as questions
            on coalesce(given.project, questions.project) = questions.project
            and coalesce(given.question, questions.question) = questions.question
            and questions.is_whole_project
        left join
            {{ ref('int_aq__labels') }} as labels
            on questions.question_key = labels.question_key
            and labels.match_text in (given.normalised, given.label)
            and (labels.is_class or labels.kind = 'choice')
    ),

    applied as (
        select
            *,
            -- A limit skips the questions that lack its metric or its label. If all do, it may be a mistake,
            -- and stays in sight.
            (suits_kind and (label is null or known_label is not null))
            or not (
                is_built_in
                or {{ annotation_quality.any_true() }} (
                    suits_kind and (label is null or known_label is not null)
                ) over (partition by precedence)
            ) as is_relevant,
            row_number() over (
                partition by question_key, name, coalesce(known_label, label) order by precedence desc
            ) as place
        from matched
    )

select
    question_key,
    name,
    coalesce(known_label, label) as label,
    label_key,
    comparison,
    metric,
    threshold,
    is_upper_limit,
    is_built_in
from applied
where place = 1 and is_relevant and threshold is not null
