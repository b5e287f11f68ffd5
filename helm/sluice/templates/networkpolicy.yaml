{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- range $role, $peers := dict "ingest" (concat .clients .monitoring) "marts" .monitoring }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "sluice.fullname" $ }}-{{ $role }}
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "sluice.roleSelector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress{{ if $.Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: http}]
      from:
        - podSelector:
            matchLabels:
              {{- include "sluice.roleSelector" (list $ "test") | nindent 14 }}
        {{- range $peers }}
        - {{ toJson . }}
        {{- end }}
  {{- with $.Values.networkPolicy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- range . }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
