# Opt-in, since an enabled semantic model breaks the parse of a project without a time spine.
# Every ratio comes from counts, so it is right over any set of projects and periods. Kappa and MCC do not
# average, and are not offered. The rows of period 'all' would count each answer twice, and are left out.
models:
  - name: aq_time_spine
    description: One row per day, for MetricFlow.
    config:
      enabled: "{{ (var('aq_metricflow', false) | string | lower == 'true' and var('aq_time_spine', true) | string | lower == 'true') | as_bool }}"
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, description: The day., granularity: day}

semantic_models:
  - name: aq_answers
    model: ref('aq_confusion')
    config: &opt_in
      enabled: "{{ (var('aq_metricflow', false) | string | lower == 'true') | as_bool }}"
    primary_entity: aq_cell
    defaults: {agg_time_dimension: period_start}
    entities:
      - {name: aq_project, type: foreign, expr: project}
    dimensions:
      - {name: period_start, type: time, type_params: {time_granularity: day}}
      - {name: period, type: categorical}
      - {name: question, type: categorical}
      - {name: reference_label, type: categorical}
    measures:
      - name: aq_control_scored
        agg: sum
        expr: case when comparison = 'vote_vs_control' then n else 0 end
      - name: aq_control_right
        agg: sum
        expr: case when comparison = 'vote_vs_control' and reference_label = assigned_label then n else 0 end
      - name: aq_mv_scored
        agg: sum
        expr: case when comparison = 'vote_vs_verdict' then n else 0 end
      - name: aq_mv_right
        agg: sum
        expr: case when comparison = 'vote_vs_verdict' and reference_label = assigned_label then n else 0 end
      - name: aq_expert_scored
        agg: sum
        expr: case when comparison = 'verdict_vs_expert' then n else 0 end
      - name: aq_expert_right
        agg: sum
        expr: case when comparison = 'verdict_vs_expert' and reference_label = assigned_label then n else 0 end

  - name: aq_verdicts
    model: ref('aq_tasks')
    config: *opt_in
    primary_entity: aq_task
    defaults: {agg_time_dimension: period_start}
    entities:
      - {name: aq_project, type: foreign, expr: project}
    dimensions:
      - {name: period_start, type: time, type_params: {time_granularity: day}}
      - {name: period, type: categorical}
      - {name: question, type: categorical}
      - {name: verdict, type: categorical}
    measures:
      - {name: aq_task_count, agg: sum, expr: case when round = 1 then 1 else 0 end}
      - {name: aq_vote_count, agg: sum, expr: case when round = 1 then n_votes else 0 end}

metrics:
  - {name: aq_task_count, label: Labelled tasks, type: simple, type_params: {measure: aq_task_count}, config: *opt_in}
  - {name: aq_vote_count, label: Votes, type: simple, type_params: {measure: aq_vote_count}, config: *opt_in}
  - name: aq_control_scored
    label: Control answers
    type: simple
    type_params: {measure: aq_control_scored}
    filter: &by_period "{{ Dimension('aq_cell__period') }} != 'all'"
    config: *opt_in
  - name: aq_control_right
    label: Control answers that match
    type: simple
    type_params: {measure: aq_control_right}
    filter: *by_period
    config: *opt_in
  - name: aq_control_accuracy
    label: Accuracy on controls
    type: ratio
    type_params: {numerator: aq_control_right, denominator: aq_control_scored}
    config: *opt_in
  - name: aq_mv_scored
    label: Votes on shared tasks
    type: simple
    type_params: {measure: aq_mv_scored}
    filter: *by_period
    config: *opt_in
  - name: aq_mv_right
    label: Votes on shared tasks that match
    type: simple
    type_params: {measure: aq_mv_right}
    filter: *by_period
    config: *opt_in
  - name: aq_mv_accuracy
    label: Agreement with verdicts
    type: ratio
    type_params: {numerator: aq_mv_right, denominator: aq_mv_scored}
    config: *opt_in
  - name: aq_expert_scored
    label: Audited verdicts
    type: simple
    type_params: {measure: aq_expert_scored}
    filter: *by_period
    config: *opt_in
  - name: aq_expert_right
    label: Audited verdicts that match
    type: simple
    type_params: {measure: aq_expert_right}
    filter: *by_period
    config: *opt_in
  - name: aq_expert_accuracy
    label: Accuracy of verdicts against experts
    type: ratio
    type_params: {numerator: aq_expert_right, denominator: aq_expert_scored}
    config: *opt_in
