-- One row per project, question, period, label and resampling: the paper's bootstrap of the label's
-- prevalence.
select
    scopes.project,
    scopes.period,
    scopes.period_start,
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
    {{ annotation_quality.part('int_aq__metrics', 'credibility') }} as credibility
    on scopes.scope_key = credibility.scope_key
    and labels.label_key = credibility.label_key
    and resamplings.resampling = credibility.resampling
where scopes.n_tasks > 0 and scopes.is_choice
