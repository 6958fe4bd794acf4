# Two cached frames compete for memory, and the newer one pushes out the older.
name: Eviction
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
  spark.executor.memory: 8g
tables:
  orders: {size: 12GB, rows: 1e8, rowSize: 130B}
  visits: {size: 12GB, rows: 1e8, rowSize: 130B}
frames:
  scored: [read: orders, map: 10us, persist: MEMORY_ONLY]
  sessions: [read: visits, map: 10us, persist: MEMORY_ONLY]
actions:
  - {name: score, steps: [read: scored]}
  - {name: sessionise, steps: [read: sessions]}
  - {name: tidy, steps: [unpersist: sessions]}
  - {name: report, steps: [read: scored]}
whatIf:
  more-memory: {spark.executor.memory: 12g}
  # Evicted blocks go to disk, and are read back from there.
  with-disk: {frames.scored: [read: orders, map: 10us, persist: MEMORY_AND_DISK]}
  # Unpersisting the wrong frame makes the report compute all of it again.
  wrong-unpersist: {actions.tidy.steps: [unpersist: scored]}
