# A cache pays when costly rows are read more than once, and only for the partitions that stay.
name: Cache
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
  spark.executor.memory: 16g
cluster:
  node: {diskSpeed: 200MB/s}
tables:
  clicks: {size: 20GB, rows: 2e8, rowSize: 110B}
frames:
  features:
    - read: clicks
    - map: 10us
    - cache
actions:
  - name: train
    repeat: 4
    steps: [read: features, map: 1us]
whatIf:
  no-cache: {remove: [cache]}
  # What does not fit goes to disk by default. With MEMORY_ONLY it is computed again.
  small-heaps: {spark.executor.memory: 4g}
  small-heaps-memory-only: {spark.executor.memory: 4g, cache.level: MEMORY_ONLY}
  disk-only: {cache.level: DISK_ONLY}
  read-once: {actions.train.repeat: 1}
  read-once-no-cache: {actions.train.repeat: 1, remove: [cache]}
