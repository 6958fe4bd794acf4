name: "One output file: coalesce(1) against repartition(1)"

lesson:
  question: |
    A slow check keeps 1% of the rows, and you want them in one file. coalesce(1) avoids a shuffle,
    and repartition(1) pays for one. There are ${baseline.cores} cores, and AQE is off.
  code: |
    suspicious = payments.filter(looks_like_fraud("details"))    # slow
    suspicious.coalesce(1).write.csv("report")                   # or .repartition(1)
  guess: Which is faster, and by how much?
  explanation: |
    coalesce(1) takes ${baseline.time} and repartition(1) takes ${repartition(1).time}.

    With coalesce the job is a single stage of ${baseline.tasks} task, which reads and checks every
    row while the other cores watch. repartition cuts the job in two: the check runs in
    ${repartition(1).stage0.tasks} tasks, and only the ${repartition(1).shuffle} that it keeps is
    shuffled to the one task that writes. Both write ${repartition(1).files} file.

    coalesce is the better choice when the steps before it are cheap, or when it leaves at least as
    many tasks as there are cores.
  myth: |
    "coalesce is always cheaper, because it does not shuffle." The shuffle is what keeps the earlier
    work parallel.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 4g
  spark.sql.adaptive.enabled: false

tables:
  payments: {rows: 4e6, partitions: 16, rowSize: 200B}

actions:
  - name: write report
    steps:
      - read: payments
      - map: {name: fraud check, perRow: 20us, keep: 1%}
      - coalesce: {partitions: 1, id: merge}
      - write

whatIf:
  repartition(1):
    replace: {merge: [{repartition: 1}]}
