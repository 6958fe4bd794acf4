# The files lie on the nodes, one copy each. A free core waits up to 3 s for a task whose data it
# has, which is longer than these tasks take.
name: Locality wait
conf:
  spark.executor.instances: 20
  spark.executor.cores: 4
cluster:
  replicas: 1
tables:
  events: {size: 10GB, files: 80, rows: 1e8, rowSize: 110B}
actions:
  - repeat: 20
    steps: [read: events, map: 1us]
whatIf:
  no-wait: {spark.locality.wait: 0s}
