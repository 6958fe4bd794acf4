name: What AQE really aims at

lesson:
  question: |
    AQE is on, with its defaults. A shuffle of ${baseline.shuffle} has 200 partitions, the advisory
    partition size is 64 MB, and there are ${baseline.cores} cores.
  code: |
    by_user = Window.partitionBy("user").orderBy("time")
    clicks.withColumn("session", sessionise("time", lag("time").over(by_user))).write.parquet("s")
  guess: Into how many tasks does AQE coalesce the 200 partitions?
  explanation: |
    Into ${baseline.lastStage.tasks}, of about ${baseline.lastStage.readPerTask} each. By default
    AQE puts parallelism first: its target is the shuffle's size over the number of cores, kept
    between 1 MB and the advisory size. So the count follows the cluster, and on 16 cores it is
    ${16 cores.lastStage.tasks}. The SQL tab shows it on the AQEShuffleRead node.

    Why one more than the cores? A task is closed before it would pass the target, so each falls a
    little short, and the remainder needs a task of its own. That one runs alone, in a second wave.

    With spark.sql.adaptive.coalescePartitions.parallelismFirst=false, AQE does aim at 64 MB. That
    gives ${aim at 64 MB.lastStage.tasks} tasks and larger files, but leaves cores idle:
    ${aim at 64 MB.time} against ${baseline.time}.
  myth: |
    "AQE coalesces partitions to 64 MB." By default, 64 MB is only the upper limit.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 4g

tables:
  clicks: {rows: 2e6, partitions: 16, rowSize: 100B, keys: {user: {distinct: 2e4}}}

actions:
  - name: write sessions
    steps:
      - read: clicks
      - window: {key: user}
      - map: {name: sessionise, perRow: 40us}
      - write

whatIf:
  16 cores: {spark.executor.instances: 4}
  aim at 64 MB: {spark.sql.adaptive.coalescePartitions.parallelismFirst: false}
