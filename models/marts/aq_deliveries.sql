-- One row per project, question and delivery. It is empty without aq_deliveries.
select
    {{ annotation_quality.columns('own', 'project question delivery status decided_by evidence gate value') }},
    {{ annotation_quality.columns('own', 'ci_low ci_high threshold n_tasks n_checked n_to_check diagnosis') }},
    {{ annotation_quality.columns('own', 'is_built_in is_tested') }}
from {{ annotation_quality.part('int_aq__gates', 'deliveries') }} as own
