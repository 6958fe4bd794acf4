name: Writing many small files

lesson:
  question: |
    A year of events is in ${baseline.stage0.tasks} partitions, each with rows of every day. You
    write it with a folder for each of the 365 days. AQE is off.
  code: |
    events.write.partitionBy("day").parquet("by_day")    # or events.repartition("day").write...
  guess: How many files does it write?
  explanation: |
    ${baseline.files}. Each task writes one file for each day that it holds rows of, and every task
    holds every day. Creating and committing them all takes ${baseline.time}, and whoever reads the
    table pays again.

    Repartition by the same column first, and each day is in one task: ${repartitioned.files} files
    in ${repartitioned.time}, although that adds a shuffle of ${repartitioned.shuffle}. If some days
    are far larger than others, use the REBALANCE hint with AQE on, which splits those, or cap the
    files with maxRecordsPerFile.
  myth: |
    "partitionBy shuffles the rows by that column." It only sorts the rows within each task.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 4g
  spark.sql.adaptive.enabled: false

tables:
  events: {rows: 1e7, partitions: 64, rowSize: 100B, keys: {day: {distinct: 365}}}

actions:
  - name: write by day
    steps:
      - read: events
      - write: {partitionBy: day, id: save}

whatIf:
  repartitioned:
    insertBefore: {save: [{repartition: {key: day}}]}
