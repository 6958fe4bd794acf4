conf: {spark.executor.instances: 1, spark.executor.cores: 6}
tables:
  web: {size: 30MB, files: 2, rowGroup: 1MB, rows: 100000, keys: {day: {distinct: 11}, item: {distinct: 30000}}}
  shop: {size: 9MB, files: 14, rowGroup: 256KB, rows: 30000, keys: {day: {distinct: 11}, item: {distinct: 30000}}}
frames:
  sales:
    - read: web
    - union: {with: shop}
    - map: {perRow: 40us}
actions:
  - steps: [read: sales, window: {key: day}, map: {perRow: 60us}, write]
  - steps: [read: sales, orderBy: {key: item}, map: {perRow: 40us}, write]
whatIf:
  16-cores: {spark.executor.cores: 16}
  3-cores: {spark.executor.cores: 3}
  no-aqe: {spark.sql.adaptive.enabled: false}
  4-partitions: {spark.sql.shuffle.partitions: 4}
