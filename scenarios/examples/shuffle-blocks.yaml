# Every map writes a block for every reducer, and each block costs something however small it is.
name: Tiny shuffle blocks
conf:
  spark.executor.instances: 16
  spark.executor.cores: 4
  spark.executor.memory: 8g
tables:
  events: {rows: 5e8, partitions: 5000, rowSize: 100B, keys: {user: {distinct: 1e8}}}
actions:
  - steps: [read: events, repartition: {partitions: 10_000, key: user}, map: 1us]
whatIf:
  fewer-reducers: {repartition.partitions: 512}
  fewer-maps: {events.partitions: 512}
