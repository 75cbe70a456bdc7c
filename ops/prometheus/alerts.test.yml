# For `promtool test rules`. Each fault starts at minute 20: its alert waits, fires, and ends with it.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="e1brief"}', values: "1x19 0x5 1"}
    alert_rule_test:
      - {alertname: E1briefUnreachable, eval_time: 24m}
      - {alertname: E1briefUnreachable, eval_time: 26m}
      - alertname: E1briefUnreachable
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, job: e1brief}
            exp_annotations: {summary: "Prometheus cannot scrape e1brief, so no other alert can fire"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_ledger_up', values: "1x19 0x2 1"}
    alert_rule_test:
      - {alertname: E1briefLedgerDown, eval_time: 21m}
      - {alertname: E1briefLedgerDown, eval_time: 23m}
      - alertname: E1briefLedgerDown
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The ledger cannot be read"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_broker_up', values: "1x19 0x2 1"}
    alert_rule_test:
      - {alertname: E1briefBrokerDown, eval_time: 21m}
      - {alertname: E1briefBrokerDown, eval_time: 23m}
      - alertname: E1briefBrokerDown
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Redis does not answer"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_briefs_overdue{topic="t"}', values: "0x19 1x2 0"}
    alert_rule_test:
      - {alertname: E1briefBriefOverdue, eval_time: 21m}
      - {alertname: E1briefBriefOverdue, eval_time: 23m}
      - alertname: E1briefBriefOverdue
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, topic: t}
            exp_annotations: {summary: "The brief of t is past its cutoff"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_worker_up{role="flyp"}', values: "1x19 0x5 1"}
    alert_rule_test:
      - {alertname: E1briefWorkerDown, eval_time: 24m}
      - {alertname: E1briefWorkerDown, eval_time: 26m}
      - alertname: E1briefWorkerDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, role: flyp}
            exp_annotations: {summary: "No flyp worker is running"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_watcher_up', values: "1x19 0x5 1"}
    alert_rule_test:
      - {alertname: E1briefWatcherDown, eval_time: 24m}
      - {alertname: E1briefWatcherDown, eval_time: 26m}
      - alertname: E1briefWatcherDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The watcher is not running"}

  # Under cron, nothing is expected to run between two nights.
  - interval: 1m
    input_series:
      - {series: 'e1brief_last_run_timestamp_seconds', values: "1x30"}
      - {series: 'e1brief_worker_up{role="flyp"}', values: "0x30"}
      - {series: 'e1brief_watcher_up', values: "0x30"}
      - {series: 'e1brief_queue_lag_seconds{queue="jay"}', values: "900x30"}
    alert_rule_test:
      - {alertname: E1briefWorkerDown, eval_time: 25m}
      - {alertname: E1briefWatcherDown, eval_time: 25m}
      - {alertname: E1briefQueueLagging, eval_time: 25m}

  - interval: 1m
    input_series:
      - {series: 'e1brief_queue_lag_seconds{queue="jay"}', values: "600x19 601x5 600"}
    alert_rule_test:
      - {alertname: E1briefQueueLagging, eval_time: 24m}
      - {alertname: E1briefQueueLagging, eval_time: 26m}
      - alertname: E1briefQueueLagging
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, queue: jay}
            exp_annotations: {summary: "Work for jay has waited over ten minutes"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_dead_letters', values: "0x19 2x5 0"}
    alert_rule_test:
      - {alertname: E1briefDeadLetters, eval_time: 24m}
      - {alertname: E1briefDeadLetters, eval_time: 26m}
      - alertname: E1briefDeadLetters
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Notes were given up on"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_settings_valid', values: "1x19 0x10 1"}
    alert_rule_test:
      - {alertname: E1briefSettingsBroken, eval_time: 29m}
      - {alertname: E1briefSettingsBroken, eval_time: 31m}
      - alertname: E1briefSettingsBroken
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "e1brief.toml is broken, and the last good settings are in force"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_source_up{source="blog"}', values: "1x19 0x720 1"}
    alert_rule_test:
      - {alertname: E1briefSourceFailing, eval_time: 739m}
      - {alertname: E1briefSourceFailing, eval_time: 741m}
      - alertname: E1briefSourceFailing
        eval_time: 740m
        exp_alerts:
          - exp_labels: {severity: warning, source: blog}
            exp_annotations: {summary: "blog has failed for twelve hours"}

  - interval: 1m
    input_series:
      - {series: 'e1brief_deliveries_failing{channel="wecom"}', values: "0x19 1x15 0"}
    alert_rule_test:
      - {alertname: E1briefDeliveryFailing, eval_time: 34m}
      - {alertname: E1briefDeliveryFailing, eval_time: 36m}
      - alertname: E1briefDeliveryFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, channel: wecom}
            exp_annotations: {summary: "Pushes to wecom are failing"}

  # Both cutoffs are at minute 180. Only the one at risk alerts, and only in its last two hours.
  - interval: 1m
    input_series:
      - {series: 'e1brief_cutoff_at_risk{topic="t"}', values: "1x90 0"}
      - {series: 'e1brief_cutoff_at_risk{topic="u"}', values: "0x91"}
      - {series: 'e1brief_next_cutoff_timestamp_seconds{topic="t"}', values: "10800x91"}
      - {series: 'e1brief_next_cutoff_timestamp_seconds{topic="u"}', values: "10800x91"}
    alert_rule_test:
      - {alertname: E1briefCutoffAtRisk, eval_time: 59m}
      - {alertname: E1briefCutoffAtRisk, eval_time: 91m}
      - alertname: E1briefCutoffAtRisk
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: critical, topic: t}
            exp_annotations: {summary: "The cutoff of t is under two hours away and at risk"}

  - interval: 1m
    input_series:
      - {series: e1brief_notes_unreadable, values: "0x9 1x5 0"}
      - {series: e1brief_nights_failed, values: "0x9 1x5 0"}
      - {series: e1brief_stranded_saves, values: "0x9 1x5 0"}
      - {series: e1brief_clock_behind, values: "0x9 1x5 0"}
    alert_rule_test:
      - {alertname: E1briefNotesUnreadable, eval_time: 14m}
      - alertname: E1briefNotesUnreadable
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Notes in the inbox cannot be read"}
      - {alertname: E1briefNightFailed, eval_time: 14m}
      - alertname: E1briefNightFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Every note of a night is a dead letter"}
      - {alertname: E1briefStrandedSave, eval_time: 14m}
      - alertname: E1briefStrandedSave
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Saved text is in .e1brief/displaced/, not in its file"}
      - {alertname: E1briefClockBehind, eval_time: 14m}
      - alertname: E1briefClockBehind
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Days that the clock has not reached are closed"}
