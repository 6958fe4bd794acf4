# A Stagecast scenario. Change the numbers to your job's, then: stagecast run THIS_FILE
# If you have the job's event log, `stagecast import LOG` writes this file for you.
version: 1
name: My job

# Spark's own keys, values and defaults.
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
  spark.executor.memory: 8g

# A table needs only its size. The output lists each default that stands in for the rest.
tables:
  orders:
    size: 40GB                  # on disk
    files: 320
    rows: 6e8
    rowSize: 100B               # one row in a shuffle; a guess can be a range: 50B..200B
    keys:
      customer: {distinct: 5e6} # for skew, add hot: [20%], zipf: 1.1 or nulls: 10%
      country: {distinct: 50}
  customers:
    size: 600MB
    rows: 5e6
    rowSize: 200B

# Actions run one after another. Other steps: select, explode, coalesce, repartition, distinct,
# window, orderBy, union, cache, limit, count and collect.
actions:
  - name: revenue by country
    steps:
      - read: orders
      - filter: {keep: 50%}
      - map: {perRow: 2us, id: my-code}   # your own code; an id lets a what-if change the step
      - join: {with: customers, key: customer}
      - groupBy: {key: country}
      - write

# Each what-if is one more row in the results.
whatIf:
  twice the executors: {spark.executor.instances: 8}
  three times the data: {scale: 3}
  faster code: {my-code.perRow: 500ns}

# A sweep tries every combination:
# sweep:
#   spark.executor.instances: [2, 4, 8, 16]
