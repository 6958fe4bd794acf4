# Some runs die, and are reported with the reason in place of a time. The baseline finishes.
name: Runs that die
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
  spark.executor.memory: 4g
tables:
  orders:
    size: 40GB
    rows: 4e8
    rowSize: 110B
    keys: {customer: {distinct: 1e8}, shop: {distinct: 5000, hot: [10%]}}
  customers: {size: 20GB, rows: 1e8, rowSize: 220B}
actions:
  - steps:
      - read: orders
      - join: {with: customers, key: customer}
      - write
whatIf:
  broadcast-hint: {join.hint: broadcast}
  hash-join-in-few-partitions: {join.hint: shuffleHash, spark.sql.shuffle.partitions: 16}
  collect: {replace: {write: [collect]}}
  list-for-each-shop: {insertBefore: {write: {groupBy: {key: shop, collect: true}}}}
  small-disks: {cluster.node.disk: 10GB}
