-- One row per project, question, period, label and resampling: the paper's bootstrap of the label's
-- prevalence.
{% set aq = annotation_quality %}
select
    {{ aq.columns('scopes', 'project period period_start') }},
    labels.label,
    resamplings.resampling,
    coalesce(credibility.prevalence, 0) as prevalence,
    coalesce(credibility.mean, 0) as mean,
    coalesce(credibility.ci_low, 0) as ci_low,
    coalesce(credibility.ci_high, 0) as ci_high,
    scopes.question
from {{ ref('int_aq__scopes') }} as scopes
inner join
    {{ ref('int_aq__labels') }} as labels on scopes.question_key = labels.question_key and labels.is_class
cross join (values ('votes'), ('votes_and_tasks')) as resamplings(resampling)
left join
    {{ aq.part('int_aq__metrics', 'credibility') }} as credibility using (scope_key, label_key, resampling)
where scopes.n_tasks > 0 and scopes.is_choice
