# dbt takes a Python model's materialization only from here, and not from dbt_project.yml. `state:modified` does
# not see a changed var, nor a config that holds one, but it does see a changed description that is persisted.
models:
  - name: stg_aq__vocabulary
    config: &python
      materialized: "{{ 'aq_table' if target.type in ['duckdb', 'postgres'] else 'table' }}"
      python_version: "3.11"
      # Databricks has these, and would install them anew.
      packages: "{{ (['numpy', 'pandas', 'pyarrow'] + ['scipy'] * (\"'boxes'\" in var('aq_questions', '') | string) + ['rapidfuzz'] * (\"'kind': 'text'\" in var('aq_questions', '') | string) if target.type == 'snowflake' else []) | as_native }}"
      # A SQL warehouse runs no Python, and dbt-databricks would look for an all-purpose cluster.
      submission_method: >-
        {{ 'session' if target.type == 'aqspark' else 'serverless_cluster' if '/warehouses/' in target.get('http_path') | string else 'all_purpose_cluster' }}
  - name: stg_aq__files
    config:
      <<: *python
      enabled: "{{ target.type == 'duckdb' }}"
      pre_hook: "{{ annotation_quality.wait_for_inputs() }}"
      persist_docs: {relation: true}
    description: >-
      Internal. Settings {{ local_md5([var('aq_annotations', ''), var('aq_expert_labels', ''), var('aq_labels', ''),
      var('aq_worker_skills', ''), var('aq_columns', ''), var('aq_questions', ''), var('aq_slices', ''),
      var('aq_deliveries', '')] | string) }}.
  - name: stg_aq__problems
    config:
      <<: *python
      post_hook: "{{ annotation_quality.stop_on_input_errors(this) }}"
  - {name: int_aq__fit, config: *python}
  - {name: int_aq__metrics, config: *python}
  - {name: int_aq__pair_cells, config: *python}
  - {name: int_aq__workers, config: *python}
  - {name: int_aq__changes, config: *python}
  - name: int_aq__gates
    config:
      <<: *python
      persist_docs: {relation: true}
    description: >-
      Internal. Settings {{ local_md5([var('aq_gates', ''), var('aq_max_age_days', ''), var('aq_as_of', '')] | string) }}.
  - {name: int_aq__review, config: *python}
