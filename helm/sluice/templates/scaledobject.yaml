{{- with .Values.marts.autoscaling }}
{{- if .enabled }}
{{- if or (lt (int $.Values.marts.replicas) 1) (lt (int .maxReplicas) (int $.Values.marts.replicas)) }}
{{- fail "With marts.autoscaling, marts.replicas must be from 1 to marts.autoscaling.maxReplicas" }}
{{- end }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "sluice.fullname" $ }}-marts
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: StatefulSet
    name: {{ include "sluice.fullname" $ }}-marts
  minReplicaCount: {{ $.Values.marts.replicas }}
  maxReplicaCount: {{ .maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      # A new builder first copies state, which does not pay for one short peak.
      behavior:
        scaleUp: {stabilizationWindowSeconds: 180}
        scaleDown:
          stabilizationWindowSeconds: 1800
          policies: [{type: Pods, value: 1, periodSeconds: 600}]
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required "marts.autoscaling needs its prometheusAddress" .prometheusAddress | quote }}
        # Not `changes`: those wait for Postgres, which more builders do not speed up.
        query: sum(max by (stage) (sluice_lag_records{sluice="{{ include "sluice.metricsLabel" $ }}", stage=~"batches|mutations"}))
        threshold: {{ int .lagRecordsPerReplica | quote }}
{{- end }}
{{- end }}
