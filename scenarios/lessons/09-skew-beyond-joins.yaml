name: The skew that AQE leaves alone

lesson:
  question: |
    AQE is on. One user made 40% of the clicks, and you rank each user's clicks with a window, on
    ${baseline.cores} cores. It takes ${baseline.time}.
  code: |
    by_user = Window.partitionBy("user").orderBy("time")
    clicks.withColumn("n", row_number().over(by_user)).write.parquet("ranked")
  guess: Does repartition(400, "user") even it out? Would a count by user suffer as much?
  explanation: |
    A window must see all of a key's rows in one task, so nothing may split it. The longest task
    takes ${baseline.lastStage.maxTask} and the median one ${baseline.lastStage.medianTask}.
    Repartitioning by the key only picks which task that is: ${repartitioned.time}.

    A count is another matter. Each map task first reduces its own rows to one for each user, so
    the hot user adds just one row from each, and the longest task after the shuffle takes
    ${count instead.lastStage.maxTask}. For a window, the way out is to change the question: leave
    out the hot key if it is a bot or a null, or add a column such as the day to the partitioning.
  myth: |
    "AQE handles skew", and "repartition(n, column) gives even partitions". AQE splits only joins
    and rebalances, and hashing keeps each key whole.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 8g

tables:
  clicks:
    rows: 4e7
    partitions: 32
    rowSize: 100B
    keys: {user: {distinct: 1e5, hot: [40%]}}

actions:
  - name: write ranks
    steps:
      - read: clicks
      - window: {key: user, id: rank}
      - write

whatIf:
  repartitioned:
    insertBefore: {rank: [{repartition: {partitions: 400, key: user}}]}
  count instead:
    replace: {rank: [{groupBy: {key: user}}]}
