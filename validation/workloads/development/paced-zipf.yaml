conf: {spark.executor.instances: 1, spark.executor.cores: 8}
tables:
  clicks: {size: 40MB, files: 23, rowGroup: 256KB, rows: 160000, keys: {user: {distinct: 20000, zipf: 1.05}}}
  users: {size: 14MB, files: 3, rowGroup: 256KB, rows: 20000, keys: {user: {distinct: 20000}}}
actions:
  - steps:
      - read: clicks
      - map: {perRow: 40us}
      - join: {with: users, key: user}
      - map: {perRow: 120us}
      - write
whatIf:
  20-cores: {spark.executor.cores: 20}
  no-aqe-12-partitions: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 12}
  split-skew:
    spark.executor.cores: 20
    spark.sql.adaptive.advisoryPartitionSizeInBytes: 1m
    spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes: 1m
  broadcast: {spark.sql.autoBroadcastJoinThreshold: 30m}
  twice-the-data:
    tables.clicks.size: 80MB
    tables.clicks.files: 46
    tables.clicks.rows: 320000
    tables.users.size: 28MB
    tables.users.files: 6
    tables.users.rows: 40000
    tables.clicks.keys.user.distinct: 40000
    tables.users.keys.user.distinct: 40000
