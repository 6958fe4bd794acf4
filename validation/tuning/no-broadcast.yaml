name: A small table joined with broadcasting off
conf:
  spark.executor.instances: 1
  spark.executor.cores: 2
  spark.executor.memory: 2g
  spark.sql.autoBroadcastJoinThreshold: -1
tables:
  sales:
    size: 200MB
    files: 8
    rows: 4000000
    keys:
      product: {distinct: 20000}
  products: {size: 2MB, files: 1, rows: 20000}
actions:
  - name: label
    steps:
      - read: sales
      - join: {with: products, key: product}
