name: Why 200 tasks?

lesson:
  question: |
    A small table in ${baseline.stage0.tasks} partitions is grouped by customer, on
    ${baseline.cores} cores. The shuffle is just ${baseline.shuffle}. AQE is off.
  code: |
    orders.groupBy("customer").count().write.parquet("counts")
  guess: How many tasks does the second stage have, and how many files does it write?
  explanation: |
    It has ${baseline.lastStage.tasks} tasks and writes ${baseline.files} files, although a task
    reads only ${baseline.lastStage.readPerTask}. The number is the default of
    spark.sql.shuffle.partitions. It has nothing to do with your data or your cluster: it is too
    many for megabytes, where tasks spend their time on starting and on opening files, and too few
    for terabytes, where they spill.

    Set to 4, the job takes ${4 partitions.time} and not ${baseline.time}. With AQE on, Spark still
    writes 200 shuffle partitions, but then merges neighbours by their real size, here into
    ${AQE on.lastStage.tasks}. Coalescing never gives more than it started with, so a large job
    still needs a higher setting.
  myth: |
    "Spark uses twice as many partitions as there are cores." That is a rule of thumb, not a
    default. spark.default.parallelism is the number of cores, and DataFrame shuffles ignore it.

conf:
  spark.executor.instances: 1
  spark.executor.cores: 4
  spark.executor.memory: 4g
  spark.sql.adaptive.enabled: false

tables:
  orders: {rows: 2e6, partitions: 4, rowSize: 100B, keys: {customer: {distinct: 2e5}}}

actions:
  - name: write counts
    steps:
      - read: orders
      - groupBy: {key: customer}
      - write

whatIf:
  4 partitions: {spark.sql.shuffle.partitions: 4}
  AQE on: {spark.sql.adaptive.enabled: true}
