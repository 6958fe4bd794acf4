name: Why more executors stop helping

lesson:
  question: |
    A job spends 20 s on the driver, then runs ${baseline.stage0.tasks} tasks of
    ${baseline.stage0.medianTask}, then ${baseline.stage1.tasks} tasks of
    ${baseline.stage1.medianTask}. With 2 executors of 4 cores it takes ${baseline.time}.
  code: |
    model = load_model()                                   # on the driver
    scored = sc.textFile("events", 64).map(score(model))
    scored.repartition(4).foreachPartition(upload)
  guess: How long does it take with 16 executors? And with 64?
  explanation: |
    With 16 it takes ${16 executors.time}, and with 64 it takes ${64 executors.time}, while the idle
    share of the cores that you pay for grows from ${baseline.idle} to ${64 executors.idle}.

    Executors shorten only the stages that have more tasks than there are cores. The floor is the
    driver's own time plus the longest task of each stage on the critical path. In the Spark UI,
    driver time is the gaps between the jobs on the Event Timeline. To get below the floor, change
    the job: more and shorter tasks, and less work on the driver. `stagecast size` finds the point
    at which more executors stop paying.
  myth: |
    "A slow job needs a larger cluster." Look at the idle cores first. If many are idle already,
    more of them will be idle too.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4

actions:
  - name: score and upload
    pause: 20s
    steps:
      - stage: {name: score, tasks: 64, time: 20s}
      - stage: {name: upload, tasks: 4, time: 30s}

whatIf:
  4 executors: {spark.executor.instances: 4}
  64 executors: {spark.executor.instances: 64}
  16 executors: {spark.executor.instances: 16}
