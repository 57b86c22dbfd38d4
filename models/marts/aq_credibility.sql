-- One row per project, period, label and resampling: the paper's bootstrap of the label's prevalence.
select
    periods.project,
    periods.period,
    periods.period_start,
    labels.label,
    resamplings.resampling,
    coalesce(credibility.prevalence, 0) as prevalence,
    coalesce(credibility.mean, 0) as mean,
    coalesce(credibility.ci_low, 0) as ci_low,
    coalesce(credibility.ci_high, 0) as ci_high
from {{ ref('int_aq__periods') }} as periods
inner join
    {{ ref('int_aq__labels') }} as labels on periods.project_key = labels.project_key and labels.is_class
cross join (values ('votes'), ('votes_and_tasks')) as resamplings(resampling)
left join
    {{ ref('int_aq__credibility') }} as credibility
    on periods.period_key = credibility.period_key
    and labels.label_key = credibility.label_key
    and resamplings.resampling = credibility.resampling
where periods.n_tasks > 0
