name: Buckets on both sides of a join
conf:
  spark.master: local[2]
  spark.executor.memory: 2g
  spark.sql.autoBroadcastJoinThreshold: -1
tables:
  orders: {size: 100MB, files: 8, rows: 1.5e6, rowSize: 70B, compression: 1.5, keys: {customer: {distinct: 5e5}}}
  customers: {size: 67MB, files: 8, rows: 5e5, rowSize: 140B, compression: 1.5, keys: {customer: {distinct: 5e5}}}
actions:
  - steps: [read: orders, join: {with: customers, key: customer}, count]
whatIf:
  bucketed:
    tables.orders.bucketBy: {buckets: 8, key: customer}
    tables.customers.bucketBy: {buckets: 8, key: customer}
