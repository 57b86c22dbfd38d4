models:
  - name: stg_aq__files
    config:
      enabled: "{{ target.type == 'duckdb' }}"

  # dbt takes a Python model's materialization only from here, and not from dbt_project.yml.
  - name: int_aq__consistency
    config: &statistics
      materialized: "{{ 'aq_table' if target.type == 'postgres' else 'table' }}"
      python_version: "3.11"
      # Databricks has these, and would install them anew.
      packages: "{{ (['numpy', 'pandas', 'pyarrow'] if target.type == 'snowflake' else []) | as_native }}"
  - {name: int_aq__corrected_prevalence, config: *statistics}
  - {name: int_aq__credibility, config: *statistics}
  - {name: int_aq__estimates, config: *statistics}
  - {name: int_aq__overlap_curve, config: *statistics}
  - {name: int_aq__pair_cells, config: *statistics}
  - {name: int_aq__task_posteriors, config: *statistics}
  - {name: int_aq__worker_confusions, config: *statistics}

  # A kind that no question has costs nothing. The macro uses_kind makes the same test.
  - name: int_aq__rating_fit
    config: &rating
      <<: *statistics
      enabled: >-
        {{ ("'kind': 'rating'" in var('aq_questions', '') | string or var('aq_questions', '') == 'auto'
        or (var('aq_questions', none) is none
        and (var('aq_annotations', '') | string | lower).endswith(('json', 'jsonl', 'json.gz', 'jsonl.gz', '*')))) | as_bool }}
  - {name: int_aq__rating_tasks, config: *rating}
  - {name: int_aq__rating_metrics, config: *rating}
  - {name: int_aq__rating_scores, config: *rating}
  - {name: int_aq__rating_evidence, config: *rating}
  - name: int_aq__option_fit
    config: &multi_select
      <<: *statistics
      enabled: >-
        {{ ("'kind': 'multi_select'" in var('aq_questions', '') | string or var('aq_questions', '') == 'auto'
        or (var('aq_questions', none) is none
        and (var('aq_annotations', '') | string | lower).endswith(('json', 'jsonl', 'json.gz', 'jsonl.gz', '*')))) | as_bool }}
  - {name: int_aq__option_tasks, config: *multi_select}
  - {name: int_aq__option_metrics, config: *multi_select}
  - {name: int_aq__option_scores, config: *multi_select}
  - {name: int_aq__option_evidence, config: *multi_select}
  - name: int_aq__span_fit
    config: &spans
      <<: *statistics
      enabled: >-
        {{ ("'kind': 'spans'" in var('aq_questions', '') | string or var('aq_questions', '') == 'auto'
        or (var('aq_questions', none) is none
        and (var('aq_annotations', '') | string | lower).endswith(('json', 'jsonl', 'json.gz', 'jsonl.gz', '*')))) | as_bool }}
  - {name: int_aq__span_metrics, config: *spans}
  - {name: int_aq__span_scores, config: *spans}
  - {name: int_aq__span_evidence, config: *spans}
  - name: int_aq__rankings
    config:
      <<: *statistics
      enabled: >-
        {{ ("'kind': 'pairwise'" in var('aq_questions', '') | string or var('aq_questions', '') == 'auto'
        or (var('aq_questions', none) is none
        and (var('aq_annotations', '') | string | lower).endswith(('json', 'jsonl', 'json.gz', 'jsonl.gz', '*')))) | as_bool }}
