"""Files to text tables, on DuckDB. What the columns mean is decided in macros/inputs/layouts."""
