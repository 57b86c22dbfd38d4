annotation_quality:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('AQ_DATABASE', 'annotation_quality.duckdb') }}"
      # DuckDB spreads each query over the cores by itself.
      threads: 1
