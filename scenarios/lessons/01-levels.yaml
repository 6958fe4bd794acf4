name: Action, job, stage, task

lesson:
  question: |
    This program has one action, the write. Its input is in ${baseline.stage0.tasks} partitions, it
    shuffles into ${baseline.stage1.tasks}, and it has ${baseline.cores} cores. Adaptive query
    execution (AQE) is off for now.
  code: |
    spark.conf.set("spark.sql.shuffle.partitions", 4)
    priced = orders.withColumn("price", price("item"))    # nothing runs yet
    totals = priced.groupBy("customer").sum("price")      # still nothing
    totals.write.parquet("totals")                        # the action
  guess: How many jobs, stages and tasks will the Spark UI show?
  explanation: |
    Jobs: ${baseline.jobs}. Stages: ${baseline.stages}. Tasks: ${baseline.tasks}.

    An action starts a job. Spark cuts the job into stages at each shuffle, here the groupBy. A
    stage has one task for each partition: ${baseline.stage0.tasks} for the input, then
    ${baseline.stage1.tasks} for the shuffle. A task holds one core from its start to its end, and
    the second stage cannot start until every task of the first has finished.

    Now switch AQE on, as it is by default. The Jobs tab shows ${AQE on.jobs} jobs for the same
    action, because Spark runs each shuffle as a job of its own and looks at its size before it
    plans the rest. The later job lists the finished stage as "skipped".
  myth: |
    "One action is one job." Only with AQE off, and even then a broadcast or a sort adds jobs. AQE
    has been on by default since Spark 3.2, not 3.0.

conf:
  spark.executor.instances: 1
  spark.executor.cores: 4
  spark.executor.memory: 4g
  spark.sql.adaptive.enabled: false
  spark.sql.shuffle.partitions: 4

tables:
  orders: {rows: 8e6, partitions: 8, rowSize: 100B, keys: {customer: {distinct: 4e6}}}

actions:
  - name: write totals
    steps:
      - read: orders
      - map: {name: price, perRow: 2us}
      - groupBy: {key: customer}
      - write

whatIf:
  AQE on: {spark.sql.adaptive.enabled: true}
