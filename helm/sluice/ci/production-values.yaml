# A made-up shop with everything on: TLS and SASL, an Ingress, network policies, monitoring and scaling on lag.
image:
  repository: example/sluice

project:
  config: |
    name: shop
    datasets:
      customers:
        mode: replace
        mutation_key: id
        columns: {id: bigint, city: text}
        expect_every: 1 day
      orders:
        mode: mutation
        mutation_key: id
        columns: {id: bigint, customer: bigint, amount: "numeric(10,2)"}
        expect_every: 15 minutes
  marts:
    sales_per_city: |
      SELECT c.city, count(*) AS orders, sum(o.amount) AS amount
      FROM orders o JOIN customers c ON c.id = o.customer
      GROUP BY c.city

kafka:
  bootstrapServers: kafka-bootstrap.kafka:9093
  properties:
    security.protocol: SASL_SSL
    sasl.mechanism: SCRAM-SHA-512
    ssl.truststore.type: PEM
  secretProperties:
    # org.apache.kafka.common.security.scram.ScramLoginModule required username="shop" password="...";
    sasl.jaas.config: {name: shop-kafka, key: sasl.jaas.config}
    ssl.truststore.certificates: {name: shop-kafka, key: ca.crt}

postgres:
  # postgresql://shop:...@db.postgres/warehouse?sslmode=verify-full&sslrootcert=/etc/sluice/postgres/ca.crt
  url: {name: shop, key: postgres-url}
  tlsSecret: shop-postgres-ca

token: {name: shop, key: token}
readToken: {name: shop, key: read-token}

marts:
  replicas: 3
  storage: {size: 50Gi}
  autoscaling:
    enabled: true
    prometheusAddress: http://prometheus-operated.monitoring:9090

ingress:
  enabled: true
  host: sluice.example.com
  tlsSecret: shop-tls

networkPolicy:
  enabled: true
  clients:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}
  monitoring:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
  egress:
    - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kafka}}}]
      ports: [{port: 9093}]
    - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: postgres}}}]
      ports: [{port: 5432}]

monitoring:
  serviceMonitor: {enabled: true}
  prometheusRule: {enabled: true}
  dashboard: {enabled: true}
