name: Memory for a sort that spills
conf:
  spark.master: local[2]
  spark.executor.memory: 2g
  spark.memory.fraction: 0.02
  spark.sql.adaptive.enabled: false
  spark.sql.shuffle.partitions: 2
tables:
  events: {size: 300MB, files: 4, rows: 1.2e6, rowSize: 260B, compression: 1.5, keys: {user: {distinct: 4e5}}}
actions:
  - steps: [read: events, orderBy: {key: user}]
whatIf:
  enough memory: {spark.memory.fraction: 0.6}
