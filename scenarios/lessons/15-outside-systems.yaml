name: mapPartitions and outside systems

lesson:
  question: |
    Each of 80,000 rows needs a look-up in a database. Connecting takes 20 ms, a query takes 5 ms,
    and the database serves 8 at a time. With ${baseline.cores} cores and a connection for each row,
    the job takes ${baseline.time}.
  code: |
    def enrich(rows):
        with connect() as db:                       # once for each partition
            for batch in batched(rows, 100):        # one query of 20 ms for 100 rows
                yield from db.look_up(batch)

    accounts.rdd.mapPartitions(enrich).saveAsTextFile("enriched")
  guess: Which gains the most, connecting once for each partition, batching, or more cores?
  explanation: |
    mapPartitions lets a task set up once and then handle all its rows. Connecting once for each
    partition brings the time to ${per partition.time}, and asking for 100 rows at once to
    ${batched.time}.

    More cores do not help. Every running task has a call open, so four times the cores put
    ${per partition, 32 cores.peakCalls} calls before a database that serves 8. The others queue,
    and the job still takes ${per partition, 32 cores.time}. The Spark UI shows those cores as busy,
    and the database's owners see the load. To cap the calls, cap the tasks with coalesce.
  myth: |
    "mapPartitions is faster than map." Only by the set-up that it saves and the batches that it
    allows. The rows cost the same.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 4g

tables:
  accounts: {rows: 80000, partitions: 32, rowSize: 200B}

actions:
  - name: enrich
    steps:
      - read: accounts
      - map: {name: look-up, perRow: 25ms, calls: {limit: 8}, id: lookUp}
      - write

whatIf:
  per partition: {lookUp.perRow: 5ms, lookUp.perPartition: 20ms}
  "per partition, 32 cores":
    lookUp.perRow: 5ms
    lookUp.perPartition: 20ms
    spark.executor.instances: 8
  batched:
    lookUp.perRow: 0s
    lookUp.perPartition: 20ms
    lookUp.perBatch: 20ms
    lookUp.batchRows: 100
