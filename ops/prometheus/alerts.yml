# Each alert has an entry of the same name in docs/operations.md.
groups:
  - name: e1brief
    rules:
      - alert: E1briefUnreachable
        expr: up{job="e1brief"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Prometheus cannot scrape e1brief, so no other alert can fire"}

      - alert: E1briefLedgerDown
        expr: e1brief_ledger_up == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The ledger cannot be read"}

      - alert: E1briefBrokerDown
        expr: e1brief_broker_up == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Redis does not answer"}

      - alert: E1briefBriefOverdue
        expr: e1brief_briefs_overdue > 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The brief of {{ $labels.topic }} is past its cutoff"}

      - alert: E1briefCutoffAtRisk
        expr: e1brief_cutoff_at_risk == 1 and on (instance, topic) e1brief_next_cutoff_timestamp_seconds - time() < 7200
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The cutoff of {{ $labels.topic }} is under two hours away and at risk"}

      - alert: E1briefWorkerDown
        expr: e1brief_worker_up == 0 unless on (instance) e1brief_last_run_timestamp_seconds
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "No {{ $labels.role }} worker is running"}

      - alert: E1briefWatcherDown
        expr: e1brief_watcher_up == 0 unless on (instance) e1brief_last_run_timestamp_seconds
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The watcher is not running"}

      - alert: E1briefQueueLagging
        expr: e1brief_queue_lag_seconds > 600 unless on (instance) e1brief_last_run_timestamp_seconds
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Work for {{ $labels.queue }} has waited over ten minutes"}

      - alert: E1briefDeadLetters
        expr: e1brief_dead_letters > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Notes were given up on"}

      - alert: E1briefNotesUnreadable
        expr: e1brief_notes_unreadable > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Notes in the inbox cannot be read"}

      - alert: E1briefNightFailed
        expr: e1brief_nights_failed > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Every note of a night is a dead letter"}

      - alert: E1briefStrandedSave
        expr: e1brief_stranded_saves > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Saved text is in .e1brief/displaced/, not in its file"}

      - alert: E1briefClockBehind
        expr: e1brief_clock_behind > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Days that the clock has not reached are closed"}

      - alert: E1briefSettingsBroken
        expr: e1brief_settings_valid == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "e1brief.toml is broken, and the last good settings are in force"}

      - alert: E1briefSourceFailing
        expr: e1brief_source_up == 0
        for: 12h
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.source }} has failed for twelve hours"}

      - alert: E1briefDeliveryFailing
        expr: e1brief_deliveries_failing > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Pushes to {{ $labels.channel }} are failing"}
