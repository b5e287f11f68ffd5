# Required: image.repository, kafka.bootstrapServers, postgres.url, token, and a project.
# ci/ has complete examples. A secret is always a reference, {name: SECRET, key: KEY}.

fullnameOverride: ""

image:
  # Where you pushed the image that the Dockerfile builds.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

project:
  # The text of sluice.yaml: --set-file project.config=sluice.yaml
  config: ""
  # Each mart's SELECT, by name: --set-file project.marts.totals=marts/totals.sql
  marts: {}
  # Other small files of the project folder, by name, such as a tap's settings.
  files: {}
  # In place of those three: a ConfigMap with the key sluice.yaml, and NAME.sql for each mart.
  existingConfigMap: ""

kafka:
  bootstrapServers: ""
  # Client settings, such as security.protocol. They override the project's kafka.properties.
  properties: {}
  # The same from secrets, such as sasl.jaas.config.
  secretProperties: {}

postgres:
  # The secret that holds the postgresql:// or JDBC URL.
  url: {}
  # A secret whose files appear in /etc/sluice/postgres, for the URL's sslrootcert, sslcert and sslkey.
  tlsSecret: ""

# The secrets that hold the bearer tokens of the API and the console: with all rights, and to read only.
token: {}
readToken: {}

logging:
  format: json
  level: info

# For every container: variables for the project's ${NAME}, and volumes with deliveries.
env: []
envFrom: []
volumes: []
volumeMounts: []

ingest:
  replicas: 2
  heapPercent: 60
  javaOptions: ""
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}
  podAnnotations: {}
  podLabels: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # By default a role's pods spread over nodes where they can.
  topologySpreadConstraints: []

marts:
  replicas: 2
  # Copies of each store that other builders keep, so that they take over without restoring it.
  standbyReplicas: 1
  # RocksDB takes its share of the memory limit beside the heap.
  heapPercent: 40
  javaOptions: ""
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}
  # Kubernetes does not let an upgrade change these.
  storage:
    size: 20Gi
    className: ""
  # Scaling on lag, which needs KEDA. `replicas` is then the least number.
  autoscaling:
    enabled: false
    prometheusAddress: ""
    # More than the larger of 4 and the project's kafka.partitions gain nothing.
    maxReplicas: 4
    # An internal record is up to 512 KiB of rows.
    lagRecordsPerReplica: 200
  podAnnotations: {}
  podLabels: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []

terminationGracePeriodSeconds: 60

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

serviceAccount:
  # For a cloud's workload identity. Sluice needs no rights in Kubernetes.
  annotations: {}

podDisruptionBudget:
  enabled: true

ingress:
  enabled: false
  className: ""
  host: ""
  # Tokens travel in headers, so leave this empty only if TLS ends elsewhere.
  tlsSecret: ""
  annotations: {}
  # Publishes every path and not only /v1. That includes /metrics, which needs no token.
  console: false

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may call the API and the console, such as the ingress controller.
  clients: []
  # Peers that may reach both roles, such as Prometheus.
  monitoring: []
  # NetworkPolicy egress rules. With any, only they and DNS are allowed.
  egress: []

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
  prometheusRule:
    enabled: false
    labels: {}
    disabledAlerts: []
    # Where you publish docs/monitoring.md. Alerts link to their entries in it.
    runbookUrl: docs/monitoring.md
  # A ConfigMap for Grafana's dashboard sidecar. One serves all releases.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
