name: Salting a join with a hot key
conf:
  spark.master: local[8]
  spark.executor.memory: 2g
  spark.sql.autoBroadcastJoinThreshold: -1
  spark.sql.adaptive.enabled: false
  spark.sql.shuffle.partitions: 24
tables:
  events: {rows: 60000, partitions: 8, rowSize: 120B, keys: {user: {distinct: 3000, hot: [50%]}}}
  users: {rows: 3000, partitions: 2, rowSize: 120B, keys: {user: {distinct: 3000}}}
actions:
  - steps: [read: events, join: {with: users, key: user}, map: {perRow: 70us}, count]
whatIf:
  salted: {steps.join.salt: 48}
