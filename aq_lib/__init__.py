"""Statistics, engines and file readers. Nothing here knows of dbt."""

VERSION = "1.2.0"
