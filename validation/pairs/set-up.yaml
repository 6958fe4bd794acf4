name: Fewer partitions for code with a set-up cost
conf:
  spark.master: local[8]
  spark.executor.memory: 2g
tables:
  events: {rows: 80000, partitions: 160, rowSize: 80B}
actions:
  - steps: [read: events, mapPartitions: {perPartition: 60ms, perRow: 40us}, count]
whatIf:
  merged: {insertBefore: {mapPartitions: {coalesce: 8}}}
