{{/* What every pod's spec has. */}}
{{- define "sluice.podBasics" -}}
serviceAccountName: {{ include "sluice.fullname" . }}
automountServiceAccountToken: false
# A Service named sluice-kafka would otherwise add variables that read as Kafka settings.
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
volumes:
  - name: project
    configMap: {name: {{ include "sluice.configMap" . | quote }}}
  # A ConfigMap has no folders, so it is mounted once more as marts/, where only *.sql counts.
  - name: marts
    configMap: {name: {{ include "sluice.configMap" . | quote }}}
  - name: tmp
    emptyDir: {}
  {{- with .Values.postgres.tlsSecret }}
  - name: postgres-tls
    secret: {secretName: {{ quote . }}, defaultMode: 0440}
  {{- end }}
  {{- range .Values.volumes }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* What every container has. */}}
{{- define "sluice.containerBasics" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{ toJson .Values.securityContext }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{- define "sluice.volumeMounts" -}}
- {name: project, mountPath: /project, readOnly: true}
- {name: marts, mountPath: /project/marts, readOnly: true}
- {name: tmp, mountPath: /tmp}
{{- if .Values.postgres.tlsSecret }}
- {name: postgres-tls, mountPath: /etc/sluice/postgres, readOnly: true}
{{- end }}
{{- range .Values.volumeMounts }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{/* The user's variables, and the way to Kafka and Postgres. */}}
{{- define "sluice.env" -}}
{{- range .Values.env }}
- {{ toJson . }}
{{- end }}
- name: SLUICE_POSTGRES
  valueFrom: {secretKeyRef: {{ toJson .Values.postgres.url }}}
- name: SLUICE_KAFKA
  value: {{ quote .Values.kafka.bootstrapServers }}
{{- range $name, $value := .Values.kafka.properties }}
- name: SLUICE_KAFKA_{{ $name | upper | replace "." "_" }}
  {{- /* Helm would print a large number with an exponent. */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- range $name, $secret := .Values.kafka.secretProperties }}
- name: SLUICE_KAFKA_{{ $name | upper | replace "." "_" }}
  valueFrom: {secretKeyRef: {{ toJson $secret }}}
{{- end }}
{{- end }}

{{/* Changes with the project, so that pods roll. */}}
{{- define "sluice.projectChecksum" -}}
{{- if .Values.project.existingConfigMap -}}
{{ (lookup "v1" "ConfigMap" .Release.Namespace .Values.project.existingConfigMap).data | toJson | sha256sum }}
{{- else -}}
{{ toJson .Values.project | sha256sum }}
{{- end -}}
{{- end }}

{{/* The pod template of a role. Takes (list $ ROLE). */}}
{{- define "sluice.pod" -}}
{{- $ := first . -}}
{{- $role := last . -}}
{{- $own := get $.Values $role -}}
metadata:
  labels:
    {{- include "sluice.roleSelector" . | nindent 4 }}
    {{- with $own.podLabels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  annotations:
    checksum/project: {{ include "sluice.projectChecksum" $ | quote }}
    {{- with $own.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- include "sluice.podBasics" $ | nindent 2 }}
  terminationGracePeriodSeconds: {{ $.Values.terminationGracePeriodSeconds }}
  {{- range $key := list "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
  {{- with get $own $key }}
  {{ $key }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  {{- if not $own.topologySpreadConstraints }}
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "sluice.roleSelector" . | nindent 10 }}
  {{- end }}
  containers:
    - name: {{ $role }}
      {{- include "sluice.containerBasics" $ | nindent 6 }}
      args: [serve, --role, {{ $role }}, --listen, "0.0.0.0:8080", --project, /project]
      ports:
        - {name: http, containerPort: 8080}
      {{- with $.Values.envFrom }}
      envFrom: {{ toJson . }}
      {{- end }}
      env:
        {{- include "sluice.env" $ | trim | nindent 8 }}
        - name: SLUICE_TOKEN
          valueFrom: {secretKeyRef: {{ toJson $.Values.token }}}
        {{- with $.Values.readToken }}
        - name: SLUICE_READ_TOKEN
          valueFrom: {secretKeyRef: {{ toJson . }}}
        {{- end }}
        - name: SLUICE_LOG_FORMAT
          value: {{ $.Values.logging.format }}
        - name: SLUICE_LOG_LEVEL
          value: {{ $.Values.logging.level }}
        - name: SLUICE_JAVA_OPTS
          value: {{ printf "-XX:MaxRAMPercentage=%d -XX:+ExitOnOutOfMemoryError %s" (int $own.heapPercent) $own.javaOptions | trim | quote }}
        {{- if eq $role "marts" }}
        - name: SLUICE_STATE_DIR
          value: /var/lib/sluice
        # A StatefulSet's pod keeps its name, and so its place in the consumer group.
        - name: SLUICE_INSTANCE
          valueFrom: {fieldRef: {fieldPath: metadata.name}}
        - name: SLUICE_STANDBY_REPLICAS
          value: {{ quote $own.standbyReplicas }}
        {{- else }}
        - name: SLUICE_STATE_DIR
          value: /tmp/sluice
        {{- end }}
      volumeMounts:
        {{- include "sluice.volumeMounts" $ | nindent 8 }}
        {{- if eq $role "marts" }}
        - {name: state, mountPath: /var/lib/sluice}
        {{- end }}
      resources: {{ toJson $own.resources }}
      startupProbe:
        httpGet: {path: /health/live, port: http}
        periodSeconds: 2
        failureThreshold: 60
      livenessProbe:
        httpGet: {path: /health/live, port: http}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /health/ready, port: http}
        periodSeconds: 5
        timeoutSeconds: 5
      {{- if eq $role "ingest" }}
      lifecycle:
        # Requests keep coming until every proxy has learned that the pod is going.
        preStop: {sleep: {seconds: 5}}
      {{- end }}
{{- end }}
