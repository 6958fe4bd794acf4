# RDD code doing real work.
conf: {spark.executor.instances: 1, spark.executor.cores: 2, spark.executor.memory: 3g}
tables:
  clicks: {rows: 1.5e6, partitions: 12, rowSize: 48B, keys: {user: {distinct: 100000}}}
actions:
  - steps: [read: {table: clicks, rdd: true}, groupByKey: {key: user}, count]
  - steps: [read: {table: clicks, rdd: true}, reduceByKey: {key: user}, count]
whatIf:
  one-core: {spark.executor.cores: 1}
  twice-the-data: {tables.clicks.rows: 3e6, tables.clicks.keys.user.distinct: 200000}
