name: Cores share one heap

lesson:
  question: |
    One executor with 4 GB and ${baseline.cores} cores sorts ${baseline.shuffle} in
    ${baseline.lastStage.tasks} partitions, and spills ${baseline.spill} to disk. AQE is off.
  code: |
    spark.conf.set("spark.sql.shuffle.partitions", 16)
    by_user = Window.partitionBy("user").orderBy("time")
    clicks.withColumn("n", row_number().over(by_user)).write.parquet("ranked")
  guess: You give the executor 8 cores. What happens to the spill, and how would you get rid of it?
  explanation: |
    It becomes ${8 cores.spill}. Spark keeps 300 MB of the heap back and gives 60% of the rest to
    sorting, joining and caching. The tasks that run at the same time share that, so each has a
    quarter of what it had. What does not fit is written to disk and read back, and shows as Spill
    in the stage's Summary Metrics.

    Either raise the share or shrink the task. With 16 GB for the 8 cores the spill is
    ${8 cores, 16 GB.spill} and the time ${8 cores, 16 GB.time}. With 128 partitions in the same 4
    GB it is ${8 cores, 128 partitions.spill} and ${8 cores, 128 partitions.time}, at no cost in
    hardware.
  myth: |
    "A task has spark.executor.memory to work in." It has less than 60% of it, divided by the
    number of tasks that run beside it.

conf:
  spark.executor.instances: 1
  spark.executor.cores: 2
  spark.executor.memory: 4g
  spark.sql.adaptive.enabled: false
  spark.sql.shuffle.partitions: 16

tables:
  clicks: {rows: 8e7, partitions: 64, rowSize: 100B, keys: {user: {distinct: 1e6}}}

actions:
  - name: write ranks
    steps:
      - read: clicks
      - window: {key: user}
      - write

whatIf:
  8 cores: {spark.executor.cores: 8}
  "8 cores, 16 GB": {spark.executor.cores: 8, spark.executor.memory: 16g}
  "8 cores, 128 partitions": {spark.executor.cores: 8, spark.sql.shuffle.partitions: 128}
