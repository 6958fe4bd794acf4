# A node holds as many executors as fit with their overhead, a tenth of the heap by default. With
# 15g only three fit in 64 GB: 4 of the 16 executors never start.
name: Executors on nodes
conf:
  spark.executor.instances: 16
  spark.executor.cores: 4
  spark.executor.memory: 14g
cluster:
  node: {count: 4, cores: 16, memory: 64GB}
tables:
  events: {size: 500GB, rows: 5e9, rowSize: 110B}
actions:
  - steps: [read: events, map: 5us, write]
whatIf:
  a-little-more-heap: {spark.executor.memory: 15g}
  more-overhead: {spark.executor.memoryOverhead: 8g}
