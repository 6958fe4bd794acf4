name: Compacting small files
conf:
  spark.master: local[2]
  spark.executor.memory: 2g
tables:
  events: {size: 100MB, files: 1000, rows: 7e5, rowSize: 145B, keys: {user: {distinct: 2000}}}
actions:
  - steps: [read: events, groupBy: {key: user}]
whatIf:
  compacted: {tables.events.files: 4}
