# A failed task is retried. A lost executor also takes its shuffle files, whose tasks run again.
name: Failures and lost executors
conf:
  spark.executor.instances: 10
  spark.executor.cores: 4
cluster:
  startup: {laterExecutor: 1min}
stages:
  - {name: map, tasks: 400, time: 1min}
  - {name: reduce, tasks: 200, time: 1min}
whatIf:
  flaky-tasks: {cluster.faults.taskFailures: 5%}
  executor-dies: {cluster.faults.executorLosses: [12min]}
  executor-dies-with-shuffle-service: {cluster.faults.executorLosses: [12min], spark.shuffle.service.enabled: true}
  spot-instances: {cluster.faults.spotLossesPerHour: 1}
