# A task spills when its sort outgrows its share of the executor's memory. The share is the unified
# pool over the tasks running at once, so more cores on one heap mean less for each.
name: Spill
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
  spark.executor.memory: 4g
tables:
  events: {size: 80GB, rows: 8e8, rowSize: 110B, compression: 2, keys: {user: {distinct: 2e7}}}
actions:
  - steps:
      - read: events
      - window: {key: user}
      - write
whatIf:
  more-partitions: {spark.sql.shuffle.partitions: 800}
  more-memory: {spark.executor.memory: 16g}
  # Just enough not to spill, but garbage collection in so full a heap takes the gain back.
  larger-fraction: {spark.executor.memory: 4500m, spark.memory.fraction: 0.95}
  off-heap: {spark.memory.offHeap.enabled: true, spark.memory.offHeap.size: 6g}
  more-cores-on-each-heap: {spark.executor.instances: 4, spark.executor.cores: 8}
