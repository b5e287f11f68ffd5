{{- if .Values.podDisruptionBudget.enabled }}
{{- range $role := list "ingest" "marts" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "sluice.fullname" $ }}-{{ $role }}
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  # A pod that waits for Kafka or Postgres must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "sluice.roleSelector" (list $ $role) | nindent 6 }}
{{- end }}
{{- end }}
