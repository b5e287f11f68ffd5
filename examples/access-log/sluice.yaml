name: site
time_zone: Europe/Oslo # where days begin and end

datasets:
  requests:
    mode: append
    columns:
      host: text
      account: {type: text, from: user}
      time: timestamptz
      request: text
      status: integer
      bytes: bigint
    read: {format: log, pattern: common}
    partition_by: {column: time, every: day}
    deliveries:
      - file: logs/*.log.gz

  users:
    mode: mutation
    mutation_key: account
    instruction: op
    time: changed_at
    columns: {account: text, plan: text, country: text, changed_at: timestamptz}
    snapshots: {every: day}
    deliveries:
      - file: users/*.csv
