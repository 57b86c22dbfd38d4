-- One row per period, comparison, metric and label (NULL unless per label): each confusion matrix's scores.
with
    classes as ({{ annotation_quality.class_scores(ref('int_aq__period_cells'), 'period_key, comparison') }}),

    overall as ({{ annotation_quality.overall_scores('classes', 'period_key, comparison') }})

select period_key, comparison, metric, label_key, value
from classes unpivot (value for metric in ({{ annotation_quality.class_metrics() | join(', ') }}))
union all
select period_key, comparison, metric, null, value
from overall unpivot (value for metric in ({{ annotation_quality.overall_metrics() | join(', ') }}))
