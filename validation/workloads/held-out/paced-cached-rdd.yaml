# An RDD is computed once from uneven partitions, and then read three times.
conf: {spark.executor.instances: 1, spark.executor.cores: 6}
tables:
  points: {rows: 40000, partitions: 21, sizes: {lognormal: 0.5}, rowSize: 64B, keys: {cell: {distinct: 500}}}
frames:
  prepared: [read: {table: points, rdd: true}, map: {perRow: 300us}, cache]
actions:
  - repeat: 3
    pause: 200ms
    steps: [read: prepared, map: {perRow: 120us}, reduceByKey: {key: cell, partitions: 4}, count]
whatIf:
  3-cores: {spark.executor.cores: 3}
  16-cores: {spark.executor.cores: 16}
