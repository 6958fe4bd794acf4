# Opening a connection takes 20 ms. What matters is how often it is done.
name: Set-up for each row, batch or partition
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
tables:
  orders: {rows: 2e6, partitions: 32, rowSize: 200B}
actions:
  - steps:
      - read: orders
      - map: {id: enrich, perRow: 20.1ms}
      - write
whatIf:
  batches-of-500: {replace: {enrich: [mapPartitions: {perRow: 100us, perBatch: 20ms, batchRows: 500}]}}
  once-a-partition: {replace: {enrich: [mapPartitions: {perRow: 100us, perPartition: 20ms}]}}
  # Now there are so many partitions that their set-up shows again.
  once-a-tiny-partition:
    orders.partitions: 20_000
    replace: {enrich: [mapPartitions: {perRow: 100us, perPartition: 20ms}]}
