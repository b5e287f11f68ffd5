{{- range $role := list "ingest" "marts" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sluice.fullname" $ }}-{{ $role }}
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
spec:
  {{- if eq $role "marts" }}
  clusterIP: None
  {{- end }}
  selector:
    {{- include "sluice.roleSelector" (list $ $role) | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- end }}
