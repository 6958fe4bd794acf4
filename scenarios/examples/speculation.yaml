# One attempt in 50 takes 10 times as long. A copy on another node ends sooner.
name: Stragglers and speculation
conf:
  spark.executor.instances: 25
  spark.executor.cores: 4
cluster:
  faults: {stragglers: 2%, stragglerFactor: 10}
stages:
  - {name: transform, tasks: 300, time: 30s}
whatIf:
  speculation: {spark.speculation: true}
  eager-speculation: {spark.speculation: true, spark.speculation.multiplier: 1.5, spark.speculation.quantile: 0.75}
  # A copy of a task that is slow because it is large is just as slow.
  skew: &skew
    cluster.faults.stragglers: 0%
    transform.time: [299 x 30s, 5min]
  skew-with-speculation:
    <<: *skew
    spark.speculation: true
