apiVersion: v1
kind: Pod
metadata:
  name: {{ include "sluice.fullname" . }}-test
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
    app.kubernetes.io/component: test
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "sluice.podBasics" . | nindent 2 }}
  restartPolicy: Never
  containers:
    # Both services are ready, and the project, Postgres and Kafka can be read.
    - name: test
      {{- include "sluice.containerBasics" . | nindent 6 }}
      command: [sh, -ec]
      args:
        - |
          {{- range $role := list "ingest" "marts" }}
          curl -fsS --max-time 10 --retry 5 --retry-all-errors http://{{ include "sluice.fullname" $ }}-{{ $role }}:8080/health/ready
          {{- end }}
          sluice status --project /project
      {{- with .Values.envFrom }}
      envFrom: {{ toJson . }}
      {{- end }}
      env:
        {{- include "sluice.env" . | trim | nindent 8 }}
      volumeMounts:
        {{- include "sluice.volumeMounts" . | nindent 8 }}
      resources: {{ toJson .Values.ingest.resources }}
