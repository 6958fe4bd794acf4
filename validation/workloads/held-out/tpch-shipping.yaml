# The queries of the .sql file of this name, on TPC-H data with this many line items.
conf: {spark.executor.instances: 1, spark.executor.cores: 2, spark.executor.memory: 4g}
tables:
  lineitem: {rows: 6e6}
actions:
  - steps: [read: lineitem]
whatIf:
  one-core: {spark.executor.cores: 1}
  no-aqe: {spark.sql.adaptive.enabled: false}
  no-aqe-4-partitions: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 4}
  no-broadcast: {spark.sql.autoBroadcastJoinThreshold: -1}
