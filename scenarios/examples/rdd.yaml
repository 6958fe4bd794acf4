# RDD code gets no optimiser and no AQE, and its rows go through spark.serializer.
name: RDD steps
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
  spark.executor.memory: 8g
tables:
  pairs: {rows: 4e8, partitions: 12, rowSize: 40B, keys: {word: {distinct: 1e5}}}
actions:
  - steps:
      - read: {table: pairs, rdd: true}
      - map: {id: parse, perRow: 2us}
      - groupByKey: {key: word, rowSize: 16B}
      - write
whatIf:
  kryo: {spark.serializer: org.apache.spark.serializer.KryoSerializer}
  reduce-by-key: {replace: {groupByKey: [reduceByKey: word]}}
  # The shuffle otherwise has its input's 12 partitions, for 16 slots.
  default-parallelism: {spark.default.parallelism: 64}
  # coalesce can add partitions only with a shuffle, which here costs more than it saves.
  coalesce-with-shuffle: {insertBefore: {parse: {coalesce: {partitions: 64, shuffle: true}}}}
