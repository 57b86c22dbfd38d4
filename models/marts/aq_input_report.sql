-- One row per project, question and outcome. A question's counts sum to the rows that could answer it.
-- depends_on: {{ ref('stg_aq__problems') }}
select project, outcome, n, question from {{ ref('stg_aq__outcome_counts') }}
