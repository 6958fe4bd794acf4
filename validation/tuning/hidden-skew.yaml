name: A hot join key below the skew threshold
conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.sql.shuffle.partitions: 32
tables:
  clicks:
    rows: 200000
    partitions: 16
    rowSize: 120B
    keys:
      page: {distinct: 50000, hot: [50%]}
  pages: {rows: 50000, partitions: 4, rowSize: 300B}
actions:
  - name: enrich
    steps:
      - read: clicks
      - join: {with: pages, key: page, hint: merge}
      - map: {perRow: 40us}
