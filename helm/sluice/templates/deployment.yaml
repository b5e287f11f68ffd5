apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "sluice.fullname" $ }}-ingest
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
spec:
  replicas: {{ .Values.ingest.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "sluice.roleSelector" (list $ "ingest") | nindent 6 }}
  template:
    {{- include "sluice.pod" (list $ "ingest") | nindent 4 }}
