name: Tasks run in waves

lesson:
  question: |
    A stage has ${baseline.tasks} tasks that take ${baseline.stage0.medianTask} each. On
    ${baseline.cores} cores it takes ${baseline.time}.
  code: |
    sc.parallelize(range(10), 10).foreach(lambda _: time.sleep(10))
  guess: How long does it take on 5 cores, on 9, and on 16?
  explanation: |
    As many tasks run at once as there are cores or partitions, whichever is fewer. The rest wait
    for the next wave. On ${baseline.cores} cores that makes ${baseline.stage0.waves} waves, and in
    the last one some cores have nothing to do.

    Five cores need ${5 cores.stage0.waves} waves: ${5 cores.time}. Nine cores take
    ${9 cores.time} as well, because the tenth task runs alone while ${9 cores.idle} of the core
    time goes unused. With 16 cores there is ${16 cores.stage0.waves} wave, and the cores beyond
    the tenth never get a task. The Event Timeline on the Spark UI's stage page shows the same
    picture.
  myth: |
    "Twice the cores, half the time." The time falls in steps, a wave at a time, and stops falling
    when there are as many cores as partitions.

conf:
  spark.executor.instances: 1
  spark.executor.cores: 4

stages:
  - {name: sleep, tasks: 10, time: 10s}

whatIf:
  5 cores: {spark.executor.cores: 5}
  16 cores: {spark.executor.cores: 16}
  9 cores: {spark.executor.cores: 9}
