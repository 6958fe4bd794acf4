# take and show read one partition, then ever more, one job after another, until they have the rows.
name: A limit's growing jobs
conf:
  spark.executor.instances: 16
  spark.executor.cores: 4
tables:
  events: {size: 100GB, rows: 1e9, rowSize: 110B}
actions:
  - steps:
      - read: events
      - map: 5us
      - filter: {keep: 0.00005%}
      - take: 30
whatIf:
  start-wide: {spark.sql.limit.initialNumPartitions: 64}
  common-rows: {filter.keep: 1%}
  # The first rows in order can be anywhere, so all partitions are read.
  sorted-first: {insertBefore: {take: {orderBy: time}}}
