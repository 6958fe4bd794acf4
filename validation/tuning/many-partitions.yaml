name: 2,000 partitions of a small shuffle, with AQE off
conf:
  spark.executor.instances: 1
  spark.executor.cores: 2
  spark.sql.adaptive.enabled: false
  spark.sql.shuffle.partitions: 2000
tables:
  events:
    rows: 1000000
    partitions: 8
    rowSize: 40B
    keys:
      user: {distinct: 200000}
actions:
  - name: per-user
    steps:
      - read: events
      - groupBy: {key: user}
