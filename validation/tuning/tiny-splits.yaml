name: Splits of 512 KB, and a connection for each task
conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.sql.files.maxPartitionBytes: 512k
tables:
  orders: {size: 64MB, files: 8, rowGroup: 1MB, rows: 400000}
actions:
  - name: publish
    steps:
      - read: orders
      - map: {perRow: 10us, perPartition: 200ms}
