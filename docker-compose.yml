# Sluice on one machine, with made-up orders flowing: docker compose up --build
# The ports are on loopback only, and the default token and password are for that alone.
#
#   console  http://localhost:8080     Grafana   http://localhost:3000/d/sluice
#   alerts   http://localhost:9090     Postgres  postgresql://sluice@localhost:5432/sluice

x-sluice: &sluice
  image: sluice:local
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # RocksDB and the compression libraries load their native code from there.
  tmpfs: ["/tmp:exec,mode=1777"]
  stop_grace_period: 40s
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, curl, -fsS, "http://127.0.0.1:8080/health/ready"]
    interval: 5s
    start_period: 60s

x-environment: &environment
  SLUICE_KAFKA: kafka:9092
  SLUICE_POSTGRES: postgresql://sluice:${POSTGRES_PASSWORD:-local-password}@postgres/sluice
  SLUICE_TOKEN: ${SLUICE_TOKEN:-local-token}

services:
  ingest:
    <<: *sluice
    build: .
    command: [serve, --role, ingest, --listen, "0.0.0.0:8080"]
    environment:
      <<: *environment
      SLUICE_STATE_DIR: /tmp/sluice
    mem_limit: 1g
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./compose/project:/project:ro"]

  marts:
    <<: *sluice
    command: [serve, --role, marts, --listen, "0.0.0.0:8080"]
    environment:
      <<: *environment
      SLUICE_INSTANCE: marts
    mem_limit: 2g
    volumes: ["./compose/project:/project:ro", "state:/var/lib/sluice"]

  traffic:
    <<: *sluice
    entrypoint: [sh, /traffic.sh, "http://ingest:8080"]
    init: true
    environment:
      SLUICE_TOKEN: ${SLUICE_TOKEN:-local-token}
    depends_on:
      ingest: {condition: service_healthy}
    healthcheck: {disable: true}
    volumes: ["./compose/traffic.sh:/traffic.sh:ro"]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      # With no replica to fall back on, a record is on disk before it is acknowledged.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:9092"]
      interval: 15s
      start_period: 60s
    volumes: ["kafka:/var/lib/kafka/data"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-local-password}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, sluice]
      interval: 5s
      start_period: 60s
    shm_size: 256m
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/sluice/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./compose/grafana/datasources.yaml:/etc/grafana/provisioning/datasources/sluice.yaml:ro
      - ./compose/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/sluice.yaml:ro
      - ./helm/sluice/files/dashboard.json:/etc/grafana/dashboards/sluice.json:ro

volumes:
  kafka:
  postgres:
  state:
