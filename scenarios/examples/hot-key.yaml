# The same hot key under four steps. A count reduces it on the map side; the others shuffle all of
# its rows to one task, and AQE splits only joins.
name: Which steps a hot key hurts
conf:
  spark.executor.instances: 16
  spark.executor.cores: 4
  spark.executor.memory: 16g
tables:
  events: {size: 8GB, rows: 4e8, rowSize: 22B, keys: {user: {distinct: 1e5, hot: [20%]}}}
  badges: {size: 100MB, rows: 1e6, rowSize: 110B, keys: {user: {distinct: 1e5}}}
actions:
  - steps:
      - read: events
      - groupBy: {id: step, key: user}
      - write
whatIf:
  # Two phases only add a shuffle to an aggregate that has a map side.
  salted-count: {step.salt: 16}
  window: {replace: {step: [window: user]}}
  # With no map side, as in applyInPandas, two phases do help.
  whole-groups: {step.collect: true, step.rowSize: 16B}
  whole-groups-salted: {step.collect: true, step.rowSize: 16B, step.salt: 32}
  join: {replace: {step: [join: {with: badges, key: user}]}}
  # 80 million events meet 1,000 badges each.
  join-hot-on-both-sides: {badges.keys.user.hot: [0.1%], replace: {step: [join: {with: badges, key: user}]}}
