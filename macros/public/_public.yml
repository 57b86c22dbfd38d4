macros:
  - name: aq_compare
    description: >
      An operation that prints whether two projects or two periods really differ, for each headline metric that
      both have. Run it with `dbt run-operation aq_compare --args '{project: a, other_project: b}'`.
    arguments:
      - {name: project, type: string, description: "The first side's project. The default is `default`."}
      - {name: period, type: string, description: "The first side's period. The default is `all`."}
      - {name: other_project, type: string, description: "The other side's project. The default is the first side's."}
      - {name: other_period, type: string, description: "The other side's period. The default is `all`."}

  - name: aq_export
    description: >
      An operation that writes every mart to a file, so that no BI tool needs to hold the database. Run it with
      `dbt run-operation aq_export`.
    arguments:
      - {name: directory, type: string, description: "The folder to write to. The default is `export`."}
      - {name: format, type: string, description: "`parquet`, the default, or `csv`."}
      - {name: allow_stale, type: bool, description: "Export even if the last build failed or was interrupted."}

  - name: from_toloka
    description: A whole model that maps a table of Toloka assignments to the columns of `aq_annotations`.
    arguments: &from_platform
      - {name: relation, type: relation, description: "The `ref()` or `source()` of the loaded export."}
      - {name: columns, type: "dict[str, any]", description: "Our column names mapped to the table's, as in `aq_columns`."}

  - name: from_mturk
    description: A whole model that maps a table of MTurk batch results to the columns of `aq_annotations`.
    arguments: *from_platform

  - name: from_crowdflower
    description: >
      A whole model that maps a table of a CrowdFlower, Figure Eight or Appen full report to the columns of
      `aq_annotations`. Name the label in `columns`.
    arguments: *from_platform
