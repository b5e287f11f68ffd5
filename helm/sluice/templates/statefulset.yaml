apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "sluice.fullname" $ }}-marts
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
spec:
  {{- if not .Values.marts.autoscaling.enabled }}
  replicas: {{ .Values.marts.replicas }}
  {{- end }}
  serviceName: {{ include "sluice.fullname" $ }}-marts
  # Builders need no order to start. An upgrade still takes one at a time.
  podManagementPolicy: Parallel
  # Kafka can rebuild the stores.
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
  selector:
    matchLabels:
      {{- include "sluice.roleSelector" (list $ "marts") | nindent 6 }}
  template:
    {{- include "sluice.pod" (list $ "marts") | nindent 4 }}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.marts.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .Values.marts.storage.size }}}
