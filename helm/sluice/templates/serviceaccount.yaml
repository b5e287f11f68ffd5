apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "sluice.fullname" $ }}
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
automountServiceAccountToken: false
