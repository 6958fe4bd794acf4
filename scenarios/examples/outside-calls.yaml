# Each row calls a service that answers in 20 ms and serves 40 calls at once.
name: Calls to an outside system
conf:
  spark.executor.instances: 4
  spark.executor.cores: 4
tables:
  addresses: {rows: 1e6, partitions: 160, rowSize: 200B}
actions:
  - steps:
      - read: addresses
      - map: {id: geocode, perRow: 20ms, calls: {limit: 40}}
      - write
whatIf:
  40-cores: {spark.executor.instances: 10}
  # No faster, and four times the calls that the service wants.
  160-cores: {spark.executor.instances: 40}
  160-cores-coalesced: {spark.executor.instances: 40, insertBefore: {write: {coalesce: 40}}}
  overlapping-calls: {geocode.calls.perTask: 4}
  batches-of-100: {replace: {geocode: [map: {perBatch: 200ms, batchRows: 100, calls: {limit: 40}}]}}
