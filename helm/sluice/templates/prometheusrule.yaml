{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
{{- $own := printf `sluice="%s"` (include "sluice.metricsLabel" $) }}
{{- $file := $.Files.Get "files/alerts.yaml" | replace `sluice!=""` $own | replace "docs/monitoring.md" .runbookUrl | fromYaml }}
{{- $disabled := .disabledAlerts }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "sluice.fullname" $ }}
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: sluice
      rules:
        {{- range (first $file.groups).rules }}
        {{- if has .alert $disabled }}
        {{- $disabled = without $disabled .alert }}
        {{- else }}
        {{- $_ := merge .labels (dict "namespace" $.Release.Namespace "sluice" (include "sluice.metricsLabel" $)) }}
        {{- list . | toYaml | nindent 8 }}
        {{- end }}
        {{- end }}
{{- with $disabled }}
{{- fail (printf "monitoring.prometheusRule.disabledAlerts: there is no alert %s" (first .)) }}
{{- end }}
{{- end }}
{{- end }}
