{{- if .Values.project.existingConfigMap }}
{{- if or .Values.project.config .Values.project.marts .Values.project.files }}
{{- fail "Cannot use project.existingConfigMap together with project.config, project.marts or project.files" }}
{{- end }}
{{- else }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sluice.fullname" $ }}-project
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
data:
  sluice.yaml: {{ required "Give the project: --set-file project.config=sluice.yaml, or project.existingConfigMap" .Values.project.config | toJson }}
  {{- range $name, $query := .Values.project.marts }}
  {{ $name }}.sql: {{ toJson $query }}
  {{- end }}
  {{- range $name, $text := .Values.project.files }}
  {{ quote $name }}: {{ toJson $text }}
  {{- end }}
{{- end }}
