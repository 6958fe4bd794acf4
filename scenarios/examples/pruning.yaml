# One week of a year. How much is read depends on how the table is laid out.
name: Pruning and skipping
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
tables:
  sales: {size: 730GB, rows: 7e9, rowSize: 110B, keys: {day: {distinct: 365}}}
actions:
  - steps:
      - read: sales
      - filter: {key: day, keep: 2%}
      - write
whatIf:
  fewer-columns: {read.columns: 25%}
  partitioned-by-day: {sales.partitionBy: day}
  # Every file is still opened, but statistics rule out nearly all row groups.
  clustered-by-day: {sales.clusterBy: day}
  clustered-without-pushdown: {sales.clusterBy: day, spark.sql.parquet.filterPushdown: false}
  # The optimiser cannot move a filter past your own code.
  partitioned-but-filtered-late: {sales.partitionBy: day, insertBefore: {filter: {map: 0us}}}
