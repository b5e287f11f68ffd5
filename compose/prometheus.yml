global:
  scrape_interval: 10s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: sluice
    static_configs:
      - targets: ["ingest:8080"]
        labels: {sluice: compose, role: ingest}
      - targets: ["marts:8080"]
        labels: {sluice: compose, role: marts}
