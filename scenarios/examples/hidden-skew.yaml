# Above 2,000 partitions a map reports one average size for all of its blocks under 100 MB. A hot
# key that is spread over the maps then looks like any other, and AQE does not split it.
name: Skew that AQE cannot see
conf:
  spark.executor.instances: 32
  spark.executor.cores: 4
  spark.executor.memory: 8g
  spark.sql.shuffle.partitions: 2001
tables:
  events: {size: 200GB, rows: 2e9, rowSize: 110B, keys: {user: {distinct: 5e7, hot: [10%]}}}
  users: {size: 5GB, rows: 5e7, rowSize: 110B}
actions:
  - steps: [read: events, join: {with: users, key: user}, write]
whatIf:
  2000-partitions: {spark.sql.shuffle.partitions: 2000}
  accurate-from-1MB: {spark.shuffle.accurateBlockThreshold: 1m}
  accurate-if-skewed: {spark.shuffle.accurateBlockSkewedFactor: 5}
