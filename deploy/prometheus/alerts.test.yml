# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: a healthy installation with a standby and a stranger's webhooks raises nothing
    interval: 1m
    input_series:
      - {series: 'sluice_outbox_backlog{instance="a"}', values: 0x40}
      - {series: 'sluice_cluster_reachable{cluster="ruby", instance="a"}', values: 1x40}
      - {series: 'sluice_cluster_reachable{cluster="ruby", instance="b"}', values: NaN+0x40}
      - {series: 'sluice_webhooks_total{outcome="accepted"}', values: 0+1x40}
      - {series: 'sluice_webhooks_total{outcome="bad-signature"}', values: 0+5x40}
      - {series: 'sluice_attempts_total{verdict="infra-error"}', values: 0+1x40}
      - {series: 'sluice_attempts_total{verdict="passed"}', values: 0+9x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 40m, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="sluice", instance="c"}', values: 0x40}
      - {series: 'sluice_outbox_backlog{instance="a"}', values: NaN+0x40}
      - {series: 'sluice_outbox_backlog{instance="b"}', values: 3x40}
      - {series: sluice_inbox_busy_seconds, values: 0+60x40}
      - {series: sluice_inbox_lag, values: 5000x40}
      - {series: sluice_dead_letters_total, values: 0x20 1x20}
      - {series: sluice_webhook_oldest_unhandled_seconds, values: 0+60x40}
      - {series: 'sluice_webhooks_total{outcome="accepted"}', values: 7x40}
      - {series: 'sluice_webhooks_total{outcome="bad-signature"}', values: 0+1x40}
      - {series: 'sluice_cluster_reachable{cluster="ruby", instance="a"}', values: 0x40}
      - {series: 'sluice_cluster_reachable{cluster="ruby", instance="b"}', values: NaN+0x40}
      - {series: 'sluice_cluster_ready_attempts{cluster="ruby"}', values: 2x40}
      - {series: 'sluice_cluster_live_jobs{cluster="ruby"}', values: 0x40}
      - {series: 'sluice_cluster_unknown_jobs{cluster="ruby"}', values: 1x40}
      - {series: 'sluice_attempts_total{verdict="infra-error"}', values: 0+1x40}
      - {series: 'sluice_attempts_total{verdict="passed"}', values: 0+1x40}
      - {series: sluice_reports_failing, values: 1x40}
      - {series: sluice_reports_abandoned_total, values: 0x20 1x20}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 40m
        exp_samples: [{value: 14}]
