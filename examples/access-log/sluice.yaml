name: site
time_zone: Europe/Oslo # where the mart's days begin and end

datasets:
  requests:
    mode: append
    columns: {host: text, time: timestamptz, request: text, status: integer, bytes: bigint}
    read: {format: log, pattern: common}
    deliveries:
      - file: logs/*.log.gz
