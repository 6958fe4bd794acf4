# The queries of the .sql file of this name, on TPC-H data with this many line items.
conf: {spark.executor.instances: 1, spark.executor.cores: 2, spark.executor.memory: 4g}
tables:
  lineitem: {rows: 3e6}
actions:
  - steps: [read: lineitem]
whatIf:
  twice-the-data: {tables.lineitem.rows: 6e6}
  four-times-the-data: {tables.lineitem.rows: 12e6}
