name: Skew and its three remedies

lesson:
  question: |
    One customer placed 40% of all orders. A join sends all the rows of a key to one task. There are
    ${baseline.cores} cores, AQE is off, and the job takes ${baseline.time}.
  code: |
    (orders.join(customers, "customer")
           .withColumn("risk", assess("amount", "history"))
           .write.parquet("risks"))
  guess: |
    Which of these help: ten times the partitions, salting the key, broadcasting the customers, AQE?
  explanation: |
    The stage's Summary Metrics give skew away: the median task takes
    ${baseline.lastStage.medianTask} and the longest ${baseline.lastStage.maxTask}. More partitions
    spread the other keys thinner but leave the hot one whole: ${more partitions.time}.

    Each remedy breaks that key up. Salting adds a random number to it and copies the other side
    once for each number: ${salted.time}. Broadcasting sends the small side to every executor, so
    the orders are never shuffled at all: ${broadcast.time}. AQE's skew join splits the large
    partition among several tasks, with no change to the code: ${AQE on.time}.
  myth: |
    "AQE splits any partition that is well above the average." It compares with the median, and a
    partition must be both 5 times that and over 256 MB. A small but slow partition is left whole.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 8g
  spark.sql.adaptive.enabled: false

tables:
  orders:
    rows: 2e7
    partitions: 32
    rowSize: 100B
    keys: {customer: {distinct: 5e5, hot: [40%]}}
  customers: {rows: 5e5, partitions: 4, rowSize: 100B, keys: {customer: {distinct: 5e5}}}

actions:
  - name: write risks
    steps:
      - read: orders
      - join: {with: customers, key: customer, id: join}
      - map: {name: assess, perRow: 10us}
      - write

whatIf:
  more partitions: {spark.sql.shuffle.partitions: 2000}
  salted: {join.salt: 16}
  broadcast: {join.hint: broadcast}
  AQE on: {spark.sql.adaptive.enabled: true}
