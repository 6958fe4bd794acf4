# The same rows in four files. The format decides whether tasks can share a file, and whether they
# can leave columns unread.
name: File formats
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
tables:
  logs: {format: csvGzip, size: 8GB, files: 4, rows: 2e8, rowSize: 60B}
actions:
  - steps:
      - read: {table: logs, columns: 20%}
      - map: 1us
      - write
whatIf:
  more-executors: {spark.executor.instances: 32}
  many-gzip-files: {logs.files: 64}
  plain-csv: {logs.format: csv, logs.size: 32GB}
  parquet: {logs.format: parquet}
  orc: {logs.format: orc}
  # Only one task can read a row group, so most of these tasks are empty.
  parquet-with-huge-row-groups: {logs.format: parquet, logs.rowGroup: 1GB}
