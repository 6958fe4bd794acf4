# The filter is on the calendar, yet only the matching folders of the sales are read: the broadcast
# side's keys prune them at run time.
name: Dynamic partition pruning
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
tables:
  sales: {size: 365GB, rows: 3e9, rowSize: 130B, partitionBy: day, keys: {day: {distinct: 365}}}
  calendar: {size: 40KB, rows: 365, rowSize: 100B}
frames:
  holidays: [read: calendar, filter: 3%]
actions:
  - steps:
      - read: sales
      - join: {with: holidays, key: day}
      - write
whatIf:
  turned-off: {spark.sql.optimizer.dynamicPartitionPruning.enabled: false}
  not-partitioned: {sales.partitionBy: null}
