# A wide stage, a long narrow one, and a wide one again. Dynamic allocation gives up a little time
# for far fewer core-hours, if executors are free to go.
name: Start-up and dynamic allocation
conf:
  spark.executor.cores: 4
  spark.executor.instances: 50
cluster:
  startup: {firstExecutor: 20s, stagger: 200ms, warmUp: 3s}
stages:
  - {name: extract, tasks: 1000, time: 20s}
  - {name: fit, tasks: 2, time: 15min}
  - {name: score, tasks: 1000, time: 20s}
whatIf:
  instant-executors: {cluster.startup: {firstExecutor: 0s, stagger: 0s, warmUp: 0s}}
  # Shuffle tracking keeps every executor that holds shuffle files.
  dynamic: &dynamic
    spark.executor.instances: 1
    spark.dynamicAllocation.enabled: true
    spark.dynamicAllocation.maxExecutors: 50
  dynamic-with-shuffle-service:
    <<: *dynamic
    spark.shuffle.service.enabled: true
