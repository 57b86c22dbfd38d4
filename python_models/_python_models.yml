models:
  - name: stg_aq__files
    config:
      enabled: "{{ target.type == 'duckdb' }}"
