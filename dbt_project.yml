name: annotation_quality
version: "1.1.0"
config-version: 2
require-dbt-version: [">=1.11.0", "<2.0.0"]
profile: annotation_quality

model-paths: [models, python_models]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

on-run-end:
  - "{{ annotation_quality.stamp_marts(results) }}{{ annotation_quality.print_summary(results) }}"

models:
  annotation_quality:
    +materialized: table
    +tags: [aq]
    marts:
      +contract: {enforced: true}
