-- One row per project and outcome. The counts sum to the rows read.
-- depends_on: {{ ref('stg_aq__problems') }}
select project, outcome, n from {{ ref('stg_aq__outcome_counts') }}
