# A Prometheus rule file. The chart narrows sluice!="" to its own release.
# Every process reports the project's gauges, hence the max.
groups:
  - name: sluice
    rules:
      - alert: SluiceIngestDown
        expr: (sum(up{sluice!="", role="ingest"}) or vector(0)) < 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No ingest service is up"
          runbook_url: docs/monitoring.md#sluiceingestdown

      - alert: SluiceBuildersDown
        expr: (sum(up{sluice!="", role="marts"}) or vector(0)) < 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No mart builder is up"
          runbook_url: docs/monitoring.md#sluicebuildersdown

      - alert: SluiceCannotReach
        expr: max by (sluice, of) (sluice_sample_age_seconds{sluice!=""}) > 120
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Sluice cannot read {{ $labels.of }}"
          runbook_url: docs/monitoring.md#sluicecannotreach

      - alert: SluiceDatasetOverdue
        expr: max by (sluice, dataset) (sluice_dataset_age_seconds{sluice!=""} / sluice_dataset_expected_seconds{sluice!=""}) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.dataset }} has had no data for longer than expected"
          runbook_url: docs/monitoring.md#sluicedatasetoverdue

      - alert: SluiceDatasetParked
        expr: max by (sluice, dataset) (sluice_dataset_parked{sluice!=""}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Postgres refuses a batch of {{ $labels.dataset }}"
          runbook_url: docs/monitoring.md#sluicedatasetparked

      - alert: SluiceDeliveryRefused
        expr: max by (sluice, dataset) (sluice_dataset_refused_deliveries{sluice!=""}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A delivery of {{ $labels.dataset }} was refused"
          runbook_url: docs/monitoring.md#sluicedeliveryrefused

      - alert: SluiceFileFailed
        # Unlike increase(), this sees a failure before a process's first scrape.
        expr: >-
          sum by (sluice, dataset) (sluice_failed_files_total{sluice!=""}
          - (sluice_failed_files_total{sluice!=""} offset 6h or sluice_failed_files_total{sluice!=""} * 0)) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A file of {{ $labels.dataset }} could not be listed, read or loaded"
          runbook_url: docs/monitoring.md#sluicefilefailed

      - alert: SluiceRowsRejected
        expr: >-
          sum by (sluice, dataset) (increase(sluice_rows_total{sluice!="", outcome="rejected"}[1h]))
          / sum by (sluice, dataset) (increase(sluice_rows_total{sluice!=""}[1h])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the rows of {{ $labels.dataset }} are rejected"
          runbook_url: docs/monitoring.md#sluicerowsrejected

      - alert: SluiceStreamFailing
        expr: max by (sluice, stream) (sluice_stream_failing{sluice!=""}) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The stream {{ $labels.stream }} has stopped"
          runbook_url: docs/monitoring.md#sluicestreamfailing

      - alert: SluiceTapFailed
        expr: max by (sluice, source) (sluice_tap_failed{sluice!=""}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The last run of the tap {{ $labels.source }} failed"
          runbook_url: docs/monitoring.md#sluicetapfailed

      - alert: SluiceSlotRetainsLog
        expr: max by (sluice, source) (sluice_slot_retained_bytes{sluice!=""}) > 10e9
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The source {{ $labels.source }} keeps over 10 GB of log for Sluice"
          runbook_url: docs/monitoring.md#sluiceslotretainslog

      - alert: SluiceMartStale
        expr: max by (sluice, mart) (sluice_mart_age_seconds{sluice!=""}) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The mart {{ $labels.mart }} is stale"
          runbook_url: docs/monitoring.md#sluicemartstale

      - alert: SluiceStalled
        expr: >-
          sum by (sluice) (min_over_time(sluice_lag_records{sluice!=""}[15m]))
          * (sum by (sluice) (increase(sluice_batches_total{sluice!="", outcome="done"}[15m])) == bool 0) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Records wait in Kafka, and nothing is committed"
          runbook_url: docs/monitoring.md#sluicestalled

      - alert: SluiceFallingBehind
        expr: max by (sluice, stage) (deriv(sluice_lag_records{sluice!=""}[15m])) > 0.05
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The lag of {{ $labels.stage }} has grown for an hour"
          runbook_url: docs/monitoring.md#sluicefallingbehind

      - alert: SluiceBuilderFailing
        expr: sum by (sluice, instance) (increase(sluice_builder_failures_total{sluice!=""}[15m])) > 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The mart builder {{ $labels.instance }} keeps starting over"
          runbook_url: docs/monitoring.md#sluicebuilderfailing

      - alert: SluiceTopicsUnsafe
        expr: max by (sluice) (sluice_topic_faults{sluice!=""}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A topic's settings could lose or refuse records"
          runbook_url: docs/monitoring.md#sluicetopicsunsafe

      - alert: SluiceStateDiskFull
        expr: min by (sluice, instance) (sluice_state_free_ratio{sluice!=""}) < 0.15
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The state volume of {{ $labels.instance }} is nearly full"
          runbook_url: docs/monitoring.md#sluicestatediskfull

      - alert: SluiceHeapTight
        expr: sum by (sluice, instance) (rate(jvm_gc_pause_seconds_sum{sluice!=""}[5m])) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The process {{ $labels.instance }} spends over a quarter of its time collecting garbage"
          runbook_url: docs/monitoring.md#sluiceheaptight
