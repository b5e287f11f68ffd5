{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sluice.fullname" $ }}-dashboard
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  sluice.json: {{ $.Files.Get "files/dashboard.json" | toJson }}
{{- end }}
{{- end }}
