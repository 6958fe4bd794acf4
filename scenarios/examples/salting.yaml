# One user has 30% of the events, and AQE is off. A salt spreads that user over several tasks, at
# the price of a copy of the other side for each salt.
name: Salting and splitting off a hot key
conf:
  spark.executor.instances: 16
  spark.executor.cores: 4
  spark.executor.memory: 8g
  spark.sql.adaptive.enabled: false
tables:
  events: {size: 100GB, rows: 1e9, rowSize: 110B, keys: {user: {distinct: 1e7, hot: [30%]}}}
  users: {size: 1GB, rows: 1e7, rowSize: 110B}
actions:
  - steps:
      - read: {id: source, table: events}
      - join: {id: match, with: users, key: user}
      - write
whatIf:
  more-partitions: {spark.sql.shuffle.partitions: 2000}
  salt-32: {match.salt: 32}
  salt-1000: {match.salt: 1000}
  broadcast: {match.hint: broadcast, spark.driver.memory: 8g, spark.driver.maxResultSize: 2g}
  split-off-the-hot-key:
    frames:
      hotUsers: [read: users, filter: {key: user, rows: hot}]
      hotEvents:
        - read: events
        - filter: {key: user, rows: hot}
        - join: {with: hotUsers, key: user, hint: broadcast}
    insertAfter:
      source: {filter: {key: user, rows: notHot}}
      match: {union: hotEvents}
  aqe: {spark.sql.adaptive.enabled: true}
