# A short query arrives 30 s into a long job. Compare the actions' times, not the wall time.
name: Concurrent actions
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
actions:
  - name: backfill
    thread: batch
    steps: [stage: {tasks: 480, time: 10s}]
  - name: dashboard
    thread: users
    pool: interactive
    pause: 30s
    steps: [stage: {tasks: 32, time: 5s}]
whatIf:
  fair: {spark.scheduler.mode: FAIR}
  # Jobs of one pool still run first come, first served.
  fair-in-one-pool: {spark.scheduler.mode: FAIR, actions.dashboard.pool: null}
  fair-with-weight: {spark.scheduler.mode: FAIR, cluster.pools.interactive.weight: 7}
