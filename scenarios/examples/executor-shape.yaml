# 32 cores three ways, each executor on a machine of its own. Tasks share their node's disk and
# network, so fewer nodes matter as soon as those are the bottleneck.
name: Few large executors or many small ones
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
  spark.executor.memory: 16g
cluster:
  node: {diskSpeed: 250MB/s, networkSpeed: 5Gbit/s}
tables:
  pages: {size: 200GB, rows: 2e8, rowSize: 1100B, keys: {site: {distinct: 1e7}}}
actions:
  - steps: [read: pages, repartition: {partitions: 800, key: site}, write]
whatIf:
  4-of-8: {spark.executor.instances: 4, spark.executor.cores: 8, spark.executor.memory: 32g}
  2-of-16: {spark.executor.instances: 2, spark.executor.cores: 16, spark.executor.memory: 64g}
  2-of-16-on-fast-nodes:
    spark.executor.instances: 2
    spark.executor.cores: 16
    spark.executor.memory: 64g
    cluster.node: {diskSpeed: 2GB/s, networkSpeed: 25Gbit/s}
  slow-storage: {cluster.storageSpeed: 500MB/s}
