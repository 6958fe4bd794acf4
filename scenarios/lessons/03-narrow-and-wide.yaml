name: Narrow steps share a stage, wide ones start another

lesson:
  question: |
    This query filters, computes a column, drops others and explodes a list before it writes. Then
    we add a distinct, and then also a repartition. AQE is off.
  code: |
    (events.filter("valid")
           .withColumn("tags", parse("body"))
           .select("user", "tags")
           .withColumn("tag", explode("tags"))    # .distinct()  .repartition(4)
           .write.parquet("tags"))
  guess: How many stages does each of the three versions have?
  explanation: |
    They have ${baseline.stages}, ${with distinct.stages} and ${and repartition.stages} stages.

    A narrow step needs only the rows of its own partition, so Spark passes each row through the
    whole chain inside one task, and its Shuffle Write is ${baseline.shuffle}.

    A wide step needs rows from every partition. The tasks before it write their rows to local
    disk, grouped by destination (${with distinct.shuffle} for the distinct), and a new stage reads
    them. Each Exchange in the SQL tab is such a cut.
  myth: |
    "Each transformation is a pass over the data." Any number of narrow steps share one pass. It is
    shuffles that add passes.

conf:
  spark.executor.instances: 1
  spark.executor.cores: 4
  spark.executor.memory: 8g
  spark.sql.adaptive.enabled: false
  spark.sql.shuffle.partitions: 8

tables:
  events: {rows: 16e6, partitions: 8, rowSize: 200B}

actions:
  - name: write tags
    steps:
      - read: events
      - filter: {keep: 50%}
      - map: {name: parse, perRow: 1us}
      - select: {keep: 25%}
      - explode: {factor: 2, id: tags}
      - write

whatIf:
  with distinct:
    insertAfter: {tags: [{distinct: {keep: 80%}}]}
  and repartition:
    insertAfter: {tags: [{distinct: {keep: 80%}}, {repartition: 4}]}
