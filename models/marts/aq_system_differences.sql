-- One row per project, question, scorer, label and two systems, in both orders.
select
    {{ annotation_quality.columns('own', 'project question scored_by other_system label difference') }},
    {{ annotation_quality.columns('own', 'ci_low ci_high is_different n n_to_tell') }},
    system_id as system
from {{ annotation_quality.part('int_aq__fit', 'system_differences') }} as own
