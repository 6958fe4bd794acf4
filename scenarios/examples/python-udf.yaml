# A Python UDF moves each row to a worker and back. Arrow moves them in batches.
name: Python UDFs
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
tables:
  events: {size: 50GB, rows: 1e9, rowSize: 55B}
actions:
  - steps:
      - read: events
      - python: {id: clean, perRow: 1us}
      - write
whatIf:
  pandas-udf: {clean.language: pandas, clean.perRow: 100ns}
  built-in-functions: {replace: {clean: [map: 50ns]}}
