name: Caching a parsed file that four actions read
conf:
  spark.master: local[2]
  spark.executor.memory: 2g
tables:
  events: {size: 80MB, files: 4, format: csv, rows: 4e5, rowSize: 205B, keys: {user: {distinct: 5000}}}
frames:
  parsed: [read: events]
actions:
  - {repeat: 4, steps: [read: parsed, groupBy: {key: user}]}
whatIf:
  cached: {frames: {parsed: [read: events, cache]}}
