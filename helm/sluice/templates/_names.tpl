{{/* Short enough for a StatefulSet's revision label, which adds 17 characters. */}}
{{- define "sluice.fullname" -}}
{{- $default := contains "sluice" .Release.Name | ternary .Release.Name (print .Release.Name "-sluice") -}}
{{- $name := .Values.fullnameOverride | default $default -}}
{{- if gt (len $name) 46 -}}
{{- $name = printf "%s-%s" (trunc 39 $name) (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{/* The value of the label `sluice`, which tells this release's metrics from another's. */}}
{{- define "sluice.metricsLabel" -}}
{{ .Release.Namespace }}/{{ include "sluice.fullname" . }}
{{- end }}

{{- define "sluice.configMap" -}}
{{ .Values.project.existingConfigMap | default (print (include "sluice.fullname" .) "-project") }}
{{- end }}

{{- define "sluice.selector" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes (list $ ROLE). */}}
{{- define "sluice.roleSelector" -}}
{{ include "sluice.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "sluice.labels" -}}
{{ include "sluice.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}
