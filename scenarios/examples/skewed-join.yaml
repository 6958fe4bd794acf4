# One customer has 20% of the sales, so one task of the join gets 20% of the rows. AQE would split
# that partition, but the groupBy that follows needs the join's partitioning, so it does not.
name: Daily revenue

conf:
  spark.executor.instances: 8
  spark.executor.cores: 4
  spark.executor.memory: 16g

tables:
  sales:
    size: 60GB
    files: 480
    rows: 1e9
    rowSize: 90B
    keys:
      customer: {distinct: 2e7, hot: [20%]}
      region: {distinct: 40}
  customers:
    size: 3GB
    files: 24
    rows: 2e7
    rowSize: 200B
    keys:
      customer: {distinct: 2e7}

actions:
  - name: revenue
    steps:
      - read: sales
      - join: {with: customers, key: customer, id: join}
      - map: {name: pricing, perRow: 3us}
      - groupBy: {key: customer}
      - write

whatIf:
  twice the executors: {spark.executor.instances: 16}
  800 partitions: {spark.sql.shuffle.partitions: 800}
  salt the join: {join.salt: 16}
  force the skew split: {spark.sql.adaptive.forceOptimizeSkewedJoin: true}
