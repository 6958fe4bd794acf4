name: Two threads on 8 slots
conf: {spark.executor.instances: 2, spark.executor.cores: 4}
actions:
  - {name: first, thread: a, steps: [stage: {tasks: 4, time: 100s}]}
  - {name: second, thread: b, steps: [stage: {tasks: 4, time: 100s}]}
whatIf:
  on 4 slots: {spark.executor.instances: 1}
