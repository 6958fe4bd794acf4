# Tables in the same buckets join and aggregate with no shuffle. `write: {bucketBy}` makes one.
name: Bucketed joins
conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
  spark.executor.memory: 16g
tables:
  orders:
    size: 64GB
    rows: 6e8
    rowSize: 115B
    bucketBy: {buckets: 128, key: customer}
    keys: {customer: {distinct: 1e8}}
  customers: {size: 16GB, rows: 1e8, rowSize: 170B, bucketBy: {buckets: 128, key: customer}}
actions:
  - steps:
      - read: orders
      - join: {with: customers, key: customer}
      - groupBy: {key: customer}
      - write
whatIf:
  no-buckets: {spark.sql.sources.bucketing.enabled: false}
  unequal-buckets: {customers.bucketBy.buckets: 100}
  # A bucket is never split, so 8 of them use 8 of the 32 slots.
  too-few-buckets: {orders.bucketBy.buckets: 8, customers.bucketBy.buckets: 8}
