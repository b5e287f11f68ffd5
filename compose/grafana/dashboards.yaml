apiVersion: 1
providers:
  - name: sluice
    options: {path: /etc/grafana/dashboards}
