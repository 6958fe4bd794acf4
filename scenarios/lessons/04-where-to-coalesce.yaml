name: Where to put coalesce

lesson:
  question: |
    You want fewer partitions, so you add coalesce(2) after the slow scoring step.
    The input has 16 partitions and there are ${baseline.cores} cores. AQE is off.
  code: |
    scored = users.withColumn("score", model("features"))    # slow
    scored.coalesce(2).groupBy("segment").avg("score").write.parquet("scores")
  guess: |
    Is it slower with the coalesce before the scoring? And what if it comes after the groupBy?
  explanation: |
    Before or after the scoring makes no difference: ${before scoring.time} and ${baseline.time}.
    coalesce does not move data at the place where you write it. It lowers the number of tasks of
    its whole stage, back to the previous shuffle or scan. So the scoring runs in
    ${baseline.stage0.tasks} tasks either way, and ${baseline.idle} of the core time is idle.

    After the groupBy, a shuffle stands between the two. The scoring keeps its
    ${after groupBy.stage0.tasks} tasks, only the cheap last stage has
    ${after groupBy.lastStage.tasks}, and the job writes ${after groupBy.files} files in
    ${after groupBy.time}.
  myth: |
    "The steps before a coalesce still run in parallel." Only those before a shuffle do.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 4g
  spark.sql.adaptive.enabled: false
  spark.sql.shuffle.partitions: 16

tables:
  users: {rows: 1.6e6, partitions: 16, rowSize: 200B, keys: {segment: {distinct: 1000}}}

actions:
  - name: write scores
    steps:
      - read: users
      - map: {name: model, perRow: 100us, id: scoring}
      - coalesce: {partitions: 2, id: narrow}
      - groupBy: {key: segment, id: average}
      - write

whatIf:
  before scoring:
    remove: [narrow]
    insertBefore: {scoring: [{coalesce: 2}]}
  after groupBy:
    remove: [narrow]
    insertAfter: {average: [{coalesce: 2}]}
