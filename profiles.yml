annotation_quality:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: &path "{{ env_var('AQ_DATABASE', 'annotation_quality.duckdb') }}"
      # DuckDB spreads each query over the cores by itself.
      threads: 1
      settings:
        # Beyond this DuckDB works on disk. The Python models need memory of their own beside it.
        memory_limit: "{{ env_var('AQ_MEMORY_LIMIT', '1500MB') }}"
      # Waits half a minute for another program to let go of the file.
      module_paths: [scripts, dbt_packages/annotation_quality/scripts]
      plugins:
        - {module: aq_wait_for_lock, config: {path: *path}}
