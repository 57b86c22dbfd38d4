-- One row per question and gate that applies to it: the limit that wins.
{{ config(meta=annotation_quality.settings_digest()) }}
with
    given as (
        select *, {{ annotation_quality.normalised_label('label') }} as normalised
        from ({{ annotation_quality.gate_limit_rows() }}) as written
    ),

    applied as (
        select
            questions.question_key,
            given.name,
            coalesce(labels.label, given.label) as label,
            labels.label_key,
            given.comparison,
            given.metric,
            given.threshold,
            given.is_built_in,
            -- A limit on a label skips the projects that lack it; if all do, it may be misspelt, and stays
            -- in sight.
            labels.label is not null
            or count(labels.label) over (partition by given.precedence) = 0 as is_relevant,
            row_number() over (
                partition by questions.question_key, given.name, coalesce(labels.label, given.label)
                order by given.precedence desc
            ) as place
        from given
        inner join
            {{ ref('stg_aq__questions') }} as questions
            on coalesce(given.project, questions.project) = questions.project
        left join
            {{ ref('int_aq__labels') }} as labels
            on questions.question_key = labels.question_key
            and labels.match_text in (given.normalised, given.label)
    )

select question_key, name, label, label_key, comparison, metric, threshold, is_built_in
from applied
where place = 1 and is_relevant and threshold is not null
