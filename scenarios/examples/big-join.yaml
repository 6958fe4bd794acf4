# All that is known is the size of two tables. `stagecast size` still answers, with a wide
# range, and says which of its guesses to measure first.
version: 1
name: 2 TB of orders joined to 50 GB of customers
conf:
  spark.executor.instances: 10
  spark.executor.cores: 4
  spark.executor.memory: 16g
tables:
  orders: {size: 2TB}
  customers: {size: 50GB}
actions:
  - name: enrich
    steps:
      - read: orders
      - join: {with: customers, key: customer}
      - write
