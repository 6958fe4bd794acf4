# 40% of the orders have no coupon. An outer join keeps them, and they all hash to one task.
name: Null keys
conf:
  spark.executor.instances: 16
  spark.executor.cores: 4
  spark.executor.memory: 8g
tables:
  orders: {size: 50GB, rows: 5e8, rowSize: 110B, keys: {coupon: {distinct: 2e7, nulls: 40%}}}
  coupons: {size: 2GB, rows: 2e7, rowSize: 110B}
actions:
  - steps:
      - read: {id: source, table: orders}
      - join: {with: coupons, key: coupon, type: full}
      - write
whatIf:
  nulls-around-the-join:
    frames:
      noCoupon: [read: orders, filter: {key: coupon, rows: nulls}]
    insertAfter:
      source: {filter: {key: coupon, rows: notNull}}
      join: {union: noCoupon}
  # AQE can split the left side of a left join, but neither side of a full one.
  left-join: {join.type: left}
  # Nulls match nothing, so an inner join drops them before its shuffle.
  inner-join: {join.type: inner}
