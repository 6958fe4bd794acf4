name: FIFO
conf: {spark.executor.instances: 1, spark.executor.cores: 4}
cluster:
  pools:
    batch: {weight: 1}
    urgent: {weight: 1}
actions:
  - {name: long, thread: a, pool: batch, steps: [stage: {tasks: 32, time: 4s}]}
  - {name: short, thread: b, pool: urgent, pause: 6s, steps: [stage: {tasks: 8, time: 2.5s}]}
whatIf:
  FAIR: {spark.scheduler.mode: FAIR}
  FAIR with a minimum share: {spark.scheduler.mode: FAIR, cluster.pools.urgent.minShare: 4}
