# A table that is written in order lets later filters skip most of it.
name: Clustering on write
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
  spark.executor.memory: 8g
tables:
  readings: {size: 100GB, rows: 1e9, rowSize: 110B, keys: {device: {distinct: 1e6}}}
actions:
  - name: load
    steps: [read: readings, write: stored]
  - name: look up
    repeat: 50
    steps: [read: stored, filter: {key: device, keep: 0.01%}, collect]
whatIf:
  sorted-within-files: {write.clusterBy: device}
  sorted-across-files: {write.clusterBy: device, write.distribution: range}
