name: Two shuffle partitions for eight cores
conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.sql.shuffle.partitions: 2
tables:
  events:
    rows: 200000
    partitions: 8
    rowSize: 100B
    keys:
      user: {distinct: 50000}
actions:
  - name: sessions
    steps:
      - read: events
      - window: {key: user}
      - map: {perRow: 40us}
