name: Broadcast against sort-merge

lesson:
  question: |
    You join 8 GB of sales to the 5% of a 40 MB product table that is on offer. Spark broadcasts a
    side that it believes to be under 10 MB. AQE is off.
  code: |
    offers = products.filter("on_offer")
    sales.join(offers, "product").write.parquet("sold")    # or broadcast(offers)
  guess: Is the filtered table broadcast? How much is shuffled?
  explanation: |
    It is not. Spark plans from file sizes and does not know what a filter will keep, so it picks a
    SortMergeJoin, which shuffles and sorts both sides: ${baseline.shuffle}, in ${baseline.time}.

    With the hint it picks a BroadcastHashJoin. An extra job brings the offers to the driver, which
    sends them to every executor, and the sales are joined where they are read. The shuffle is
    ${hinted.shuffle} and the time ${hinted.time}. The price is memory, on the driver and on each
    executor, so do not hint a side that may grow large.

    AQE sees the true size and switches to a broadcast, but only after it has started both shuffles.
    It saves the sort, not the ${AQE on.shuffle} of Shuffle Write: ${AQE on.time}.
  myth: |
    "With AQE, broadcast hints are needless." AQE decides late, when the large side's shuffle is
    already under way.

conf:
  spark.executor.instances: 2
  spark.executor.cores: 4
  spark.executor.memory: 8g
  spark.sql.adaptive.enabled: false

tables:
  sales: {size: 8GB, files: 64, rows: 1e8, rowSize: 100B, keys: {product: {distinct: 4e5}}}
  products: {size: 40MB, files: 1, rows: 4e5, rowSize: 120B, keys: {product: {distinct: 4e5}}}

frames:
  offers:
    - read: products
    - filter: {keep: 5%}

actions:
  - name: write sold
    steps:
      - read: sales
      - join: {with: offers, key: product, id: join}
      - write

whatIf:
  AQE on: {spark.sql.adaptive.enabled: true}
  hinted: {join.hint: broadcast}
