# A left join with two hot keys.
conf: {spark.executor.instances: 1, spark.executor.cores: 8, spark.sql.autoBroadcastJoinThreshold: -1}
tables:
  payments: {size: 24MB, files: 19, rowGroup: 256KB, rows: 60000, keys: {shop: {distinct: 15000, hot: [25%, 10%]}}}
  shops: {size: 3MB, files: 2, rowGroup: 256KB, rows: 15000, keys: {shop: {distinct: 15000}}}
actions:
  - steps:
      - read: payments
      - map: {perRow: 150us}
      - join: {with: shops, key: shop, type: left}
      - map: {perRow: 450us}
whatIf:
  4-cores: {spark.executor.cores: 4}
  no-aqe: {spark.sql.adaptive.enabled: false}
  split-skew:
    spark.sql.adaptive.advisoryPartitionSizeInBytes: 1500k
    spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes: 1500k
  broadcast: {spark.sql.autoBroadcastJoinThreshold: 10m}
