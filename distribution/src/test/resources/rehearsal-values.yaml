# Laid over the chart's production example: made-up data from every kind of source, so that every metric has a series.
project:
  config: |
    name: shop
    datasets:
      customers:
        mode: replace
        mutation_key: id
        columns: {id: bigint, city: text}
        deliveries:
          - {file: customers.csv, period: initial}
      orders:
        mode: mutation
        mutation_key: id
        columns: {id: bigint, customer: bigint, amount: "numeric(10,2)"}
        expect_every: 15 minutes
      payments:
        mode: append
        columns: {id: bigint, amount: integer}
    sources:
      app: {cdc: "${APP_URL}"}
      crm: {singer: [sh, -c, 'echo "saw $SLUICE_TOKEN" >&2; cat leads.jsonl'], schedule: "0 * * * *"}
  files:
    customers.csv: |
      id,city
      0,Bergen
      1,Oslo
    leads.jsonl: |
      {"type": "SCHEMA", "stream": "leads", "key_properties": ["id"], "schema": {"properties": {"id": {"type": "integer"}}}}
      {"type": "RECORD", "stream": "leads", "record": {"id": 1}}
env:
  - name: APP_URL
    valueFrom: {secretKeyRef: {name: app, key: url}}
# Five JVMs share a small machine.
ingest: {javaOptions: "-XX:TieredStopAtLevel=1"}
marts: {javaOptions: "-XX:TieredStopAtLevel=1"}
