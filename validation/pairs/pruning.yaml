name: Folders by day, for a filter on the day
conf:
  spark.master: local[2]
  spark.executor.memory: 2g
tables:
  events: {size: 400MB, files: 20, rows: 3e6, rowSize: 140B, compression: 1.5, keys: {day: {distinct: 10}, user: {distinct: 2e4}}}
actions:
  - steps: [read: events, filter: {key: day, keep: 20%}, groupBy: {key: user}]
whatIf:
  pruned: {tables.events.partitionBy: day}
