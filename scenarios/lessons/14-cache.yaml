name: When cache pays

lesson:
  question: |
    Parsing the logs is slow, and three actions use the parsed rows. AQE is off.
  code: |
    parsed = logs.withColumn("fields", parse("line"))    # .cache()
    parsed.write.parquet("all")
    parsed.filter("is_error").write.parquet("errors")
    parsed.filter("is_slow").write.parquet("slow")
  guess: How often is the parsing done? With cache(), which actions get faster?
  explanation: |
    Three times. A DataFrame is a recipe, not a result, so each action runs it from the start:
    ${baseline.time} in all.

    cache() does nothing until the first action, which parses the rows and stores them as well. That
    action gets slower, from ${baseline.action0.time} to ${cached.action0.time}. The later ones
    read the stored rows: the second falls from ${baseline.action1.time} to ${cached.action1.time},
    and the whole takes ${cached.time}. So cache what is dear to compute and is read at least twice.
    Caching what is read once is pure loss. The Storage tab shows how much of it fitted.
  myth: |
    "cache() keeps the data in memory only." That is true of an RDD. A DataFrame's cache puts on
    disk whatever does not fit.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 8g
  spark.sql.adaptive.enabled: false

tables:
  logs: {rows: 16e6, partitions: 16, rowSize: 200B}

frames:
  parsed:
    - read: logs
    - map: {name: parse, perRow: 5us, id: parse}

actions:
  - {name: all, steps: [{read: parsed}, write]}
  - {name: errors, steps: [{read: parsed}, {filter: {keep: 2%}}, write]}
  - {name: slow, steps: [{read: parsed}, {filter: {keep: 5%}}, write]}

whatIf:
  cached:
    insertAfter: {parse: [cache]}
