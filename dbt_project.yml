name: annotation_quality
version: "1.2.0"
config-version: 2
require-dbt-version: [">=1.11.0", "<2.0.0"]
profile: annotation_quality

model-paths: [models, python_models]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ annotation_quality.start_run() }}"
on-run-end:
  - "{{ annotation_quality.end_run(results) }}"

models:
  annotation_quality:
    +materialized: table
    +tags: [aq]
    staging: &internal
      +materialized: "{{ 'aq_table' if target.type in ['duckdb', 'postgres'] else 'table' }}"
    intermediate: *internal
    review: {+tags: [aq_gates]}
    # dbt matches a selected name against folders too. So `--select aq_gates` also rebuilds the models that
    # apply the limits, and never reports on old ones. The same goes for the settings of the other two marts.
    aq_gates: {+tags: [aq_gates]}
    aq_changes: {+tags: [aq_consistency]}
    aq_queue: {<<: *internal, +tags: [aq_queues]}
    marts:
      +contract: {enforced: true}
      +materialized: "{{ 'aq_in_place' if target.type == 'postgres' else 'table' }}"
      +post-hook: "{{ annotation_quality.note_built(model.name) }}"
