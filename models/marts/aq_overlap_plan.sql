-- One row per project, question and number of votes a task: how often the verdict would be right.
{% set aq = annotation_quality %}
select
    {{ aq.columns('plan', 'ci_low ci_high basis reference is_ceiling') }},
    cast(plan.votes_needed as integer) as votes_needed,
    {{ aq.columns('plan', 'adaptive_votes cost adaptive_cost advice') }},
    {{ aq.columns('questions', 'project question') }},
    sizes.n_votes,
    plan.value as expected_accuracy,
    coalesce(plan.n_tasks, 0) as n_tasks,
    case
        when not questions.is_choice and questions.kind != 'rating'
        then 'only a choice has a verdict that is right or wrong'
        when plan.value is null
        then 'nothing shows how often votes are wrong'
    end as null_reason,
    cast({{ aq.setting('aq_target_accuracy') }} as {{ aq.double() }}) as target_accuracy
from {{ aq.questions() }} as questions
cross join ({{ aq.constant_rows({'n_votes': 'integer'}, range(1, 16) | batch(1) | list) }}) as sizes
left join
    {{ aq.part('int_aq__fit', 'overlap') }} as plan
    on questions.question_key = plan.question_key
    and sizes.n_votes = plan.n
