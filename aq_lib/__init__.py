"""Statistics, engines and file readers. Nothing here knows of dbt."""
