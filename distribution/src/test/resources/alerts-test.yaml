# For promtool. Each made-up series is healthy for half an hour, and then goes wrong.
rule_files: [../../../../helm/sluice/files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{sluice="s",role="ingest"}', values: 1x29 0x120}
    alert_rule_test:
      - {alertname: SluiceIngestDown, eval_time: 29m}
      - alertname: SluiceIngestDown
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No ingest service is up
              runbook_url: docs/monitoring.md#sluiceingestdown
  - interval: 1m
    input_series:
      - {series: 'up{sluice="s",role="marts"}', values: 1x29 stale}
    alert_rule_test:
      - {alertname: SluiceBuildersDown, eval_time: 29m}
      - alertname: SluiceBuildersDown
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No mart builder is up
              runbook_url: docs/monitoring.md#sluicebuildersdown
  - interval: 1m
    input_series:
      - {series: 'sluice_sample_age_seconds{sluice="s",of="kafka"}', values: 9x29 60+60x120}
    alert_rule_test:
      - {alertname: SluiceCannotReach, eval_time: 29m}
      - alertname: SluiceCannotReach
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, sluice: s, of: kafka}
            exp_annotations:
              summary: Sluice cannot read kafka
              runbook_url: docs/monitoring.md#sluicecannotreach
  - interval: 1m
    input_series:
      - {series: 'sluice_dataset_age_seconds{sluice="s",dataset="orders"}', values: 0+60x150}
      - {series: 'sluice_dataset_expected_seconds{sluice="s",dataset="orders"}', values: 3600x150}
    alert_rule_test:
      - {alertname: SluiceDatasetOverdue, eval_time: 29m}
      - alertname: SluiceDatasetOverdue
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, dataset: orders}
            exp_annotations:
              summary: orders has had no data for longer than expected
              runbook_url: docs/monitoring.md#sluicedatasetoverdue
  - interval: 1m
    input_series:
      - {series: 'sluice_dataset_parked{sluice="s",dataset="orders"}', values: 0x29 1x120}
    alert_rule_test:
      - {alertname: SluiceDatasetParked, eval_time: 29m}
      - alertname: SluiceDatasetParked
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, sluice: s, dataset: orders}
            exp_annotations:
              summary: Postgres refuses a batch of orders
              runbook_url: docs/monitoring.md#sluicedatasetparked
  - interval: 1m
    input_series:
      - {series: 'sluice_dataset_refused_deliveries{sluice="s",dataset="orders"}', values: 0x29 1x120}
    alert_rule_test:
      - {alertname: SluiceDeliveryRefused, eval_time: 29m}
      - alertname: SluiceDeliveryRefused
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, dataset: orders}
            exp_annotations:
              summary: A delivery of orders was refused
              runbook_url: docs/monitoring.md#sluicedeliveryrefused
  - interval: 1m
    input_series:
      - {series: 'sluice_failed_files_total{sluice="s",dataset="orders"}', values: _x30 1x120}
    alert_rule_test:
      - {alertname: SluiceFileFailed, eval_time: 29m}
      - alertname: SluiceFileFailed
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, dataset: orders}
            exp_annotations:
              summary: A file of orders could not be listed, read or loaded
              runbook_url: docs/monitoring.md#sluicefilefailed
  - interval: 1m
    input_series:
      - {series: 'sluice_rows_total{sluice="s",outcome="inserted",dataset="orders"}', values: 0+1000x150}
      - {series: 'sluice_rows_total{sluice="s",outcome="rejected",dataset="orders"}', values: 0+5x29 200+50x120}
    alert_rule_test:
      - {alertname: SluiceRowsRejected, eval_time: 29m}
      - alertname: SluiceRowsRejected
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, dataset: orders}
            exp_annotations:
              summary: Over 1% of the rows of orders are rejected
              runbook_url: docs/monitoring.md#sluicerowsrejected
  - interval: 1m
    input_series:
      - {series: 'sluice_stream_failing{sluice="s",stream="shop"}', values: 0x29 1x120}
    alert_rule_test:
      - {alertname: SluiceStreamFailing, eval_time: 29m}
      - alertname: SluiceStreamFailing
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, sluice: s, stream: shop}
            exp_annotations:
              summary: The stream shop has stopped
              runbook_url: docs/monitoring.md#sluicestreamfailing
  - interval: 1m
    input_series:
      - {series: 'sluice_tap_failed{sluice="s",source="crm"}', values: 0x29 1x120}
    alert_rule_test:
      - {alertname: SluiceTapFailed, eval_time: 29m}
      - alertname: SluiceTapFailed
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, source: crm}
            exp_annotations:
              summary: The last run of the tap crm failed
              runbook_url: docs/monitoring.md#sluicetapfailed
  - interval: 1m
    input_series:
      - {series: 'sluice_slot_retained_bytes{sluice="s",source="shop"}', values: 0+200000000x150}
    alert_rule_test:
      - {alertname: SluiceSlotRetainsLog, eval_time: 29m}
      - alertname: SluiceSlotRetainsLog
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, sluice: s, source: shop}
            exp_annotations:
              summary: The source shop keeps over 10 GB of log for Sluice
              runbook_url: docs/monitoring.md#sluiceslotretainslog
  - interval: 1m
    input_series:
      - {series: 'sluice_mart_age_seconds{sluice="s",mart="sales"}', values: 20x29 60+60x120}
    alert_rule_test:
      - {alertname: SluiceMartStale, eval_time: 29m}
      - alertname: SluiceMartStale
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, mart: sales}
            exp_annotations:
              summary: The mart sales is stale
              runbook_url: docs/monitoring.md#sluicemartstale
  - interval: 1m
    input_series:
      - {series: 'sluice_lag_records{sluice="s",stage="changes"}', values: 7x150}
      - {series: 'sluice_batches_total{sluice="s",outcome="done"}', values: 0+1x29 30x120}
    alert_rule_test:
      - {alertname: SluiceStalled, eval_time: 29m}
      - alertname: SluiceStalled
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, sluice: s}
            exp_annotations:
              summary: Records wait in Kafka, and nothing is committed
              runbook_url: docs/monitoring.md#sluicestalled
  - interval: 1m
    input_series:
      - {series: 'sluice_lag_records{sluice="s",stage="batches"}', values: 50x29 50+20x120}
    alert_rule_test:
      - {alertname: SluiceFallingBehind, eval_time: 29m}
      - alertname: SluiceFallingBehind
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, stage: batches}
            exp_annotations:
              summary: The lag of batches has grown for an hour
              runbook_url: docs/monitoring.md#sluicefallingbehind
  - interval: 1m
    input_series:
      - {series: 'sluice_builder_failures_total{sluice="s",instance="a"}', values: 0x9 1x19 2+1x120}
    alert_rule_test:
      - {alertname: SluiceBuilderFailing, eval_time: 29m}
      - alertname: SluiceBuilderFailing
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, instance: a}
            exp_annotations:
              summary: The mart builder a keeps starting over
              runbook_url: docs/monitoring.md#sluicebuilderfailing
  - interval: 1m
    input_series:
      - {series: 'sluice_topic_faults{sluice="s"}', values: 0x29 2x120}
    alert_rule_test:
      - {alertname: SluiceTopicsUnsafe, eval_time: 29m}
      - alertname: SluiceTopicsUnsafe
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s}
            exp_annotations:
              summary: A topic's settings could lose or refuse records
              runbook_url: docs/monitoring.md#sluicetopicsunsafe
  - interval: 1m
    input_series:
      - {series: 'sluice_state_free_ratio{sluice="s",instance="a"}', values: 0.5x29 0.1x120}
    alert_rule_test:
      - {alertname: SluiceStateDiskFull, eval_time: 29m}
      - alertname: SluiceStateDiskFull
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, instance: a}
            exp_annotations:
              summary: The state volume of a is nearly full
              runbook_url: docs/monitoring.md#sluicestatediskfull
  - interval: 1m
    input_series:
      - {series: 'jvm_gc_pause_seconds_sum{sluice="s",instance="a"}', values: 0+1x29 30+30x120}
    alert_rule_test:
      - {alertname: SluiceHeapTight, eval_time: 29m}
      - alertname: SluiceHeapTight
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, sluice: s, instance: a}
            exp_annotations:
              summary: The process a spends over a quarter of its time collecting garbage
              runbook_url: docs/monitoring.md#sluiceheaptight
