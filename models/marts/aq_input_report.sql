-- One row per project, question and outcome. A question's counts sum to the rows that could answer it.
select project, outcome, n_rows as n, question
from {{ annotation_quality.part('stg_aq__problems', 'outcomes') }} as outcomes
