annotation_quality:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('AQ_DATABASE', 'annotation_quality.duckdb') }}"
      # DuckDB spreads each query over the cores by itself.
      threads: 1
      settings:
        # Beyond this DuckDB works on disk. The Python models need memory of their own beside it.
        memory_limit: "{{ env_var('AQ_MEMORY_LIMIT', '2500MB') }}"
      # Waits under a minute for another program to let go of the file.
      retries:
        connect_attempts: 5
