name: dbt_aqspark
version: "1.0.0"
config-version: 2
macro-paths: [macros]
