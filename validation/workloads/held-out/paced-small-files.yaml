# Many small files, a window, and a second action on fixed partitions.
conf: {spark.executor.instances: 1, spark.executor.cores: 5}
tables:
  readings: {size: 18MB, files: 70, rowGroup: 256KB, rows: 50000, keys: {sensor: {distinct: 9000}}}
actions:
  - steps: [read: readings, map: {perRow: 200us}, window: {key: sensor}, map: {perRow: 250us}]
  - steps: [read: readings, repartition: 7, map: {perRow: 100us}]
whatIf:
  12-cores: {spark.executor.cores: 12}
  no-aqe-8-partitions: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 8}
  small-splits: {spark.sql.files.maxPartitionBytes: 16m}
  three-times-the-data:
    tables.readings.size: 54MB
    tables.readings.files: 210
    tables.readings.rows: 150000
    tables.readings.keys.sensor.distinct: 27000
