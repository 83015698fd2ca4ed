# Suggested alerts. They expect each service to be scraped on its own port, by a job named sluice.
groups:
  - name: sluice
    rules:
      - alert: SluiceServiceDown
        expr: up{job="sluice"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}

      # A gauge that is read from the database is NaN without it, and only NaN differs from itself.
      - alert: SluiceDatabaseUnreachable
        expr: sluice_outbox_backlog != sluice_outbox_backlog
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot reach its database."}

      - alert: SluiceOutboxStuck
        expr: sluice_outbox_backlog > 0
        for: 10m
        labels: {severity: critical}
        annotations: {summary: "Events of {{ $labels.instance }} do not reach Kafka."}

      - alert: SluiceInboxStuck
        expr: sluice_inbox_busy_seconds > 300
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot store the events at hand. Its log has the cause."}

      - alert: SluiceInboxBehind
        expr: sluice_inbox_lag > 1000
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} does not keep up with its events."}

      - alert: SluiceDeadLetters
        expr: increase(sluice_dead_letters_total[1h]) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} could not handle an event. See sluice dead-letters."}

      - alert: SluiceWebhooksWait
        expr: max(sluice_webhook_oldest_unhandled_seconds) > 600
        labels: {severity: critical}
        annotations: {summary: "Webhooks are stored but not acted on. GitHub is down, or refuses the App's key."}

      # Strangers send bad signatures too, so this asks that no good one arrives.
      - alert: SluiceWebhookSecretWrong
        expr: >
          sum(increase(sluice_webhooks_total{outcome="bad-signature"}[30m])) > 2
          and sum(increase(sluice_webhooks_total{outcome="accepted"}[30m])) == 0
        labels: {severity: warning}
        annotations: {summary: "No webhook has the right signature. Compare the App's secret with Sluice's."}

      - alert: SluiceClusterUnreachable
        expr: max by (cluster) (sluice_cluster_reachable) == 0
        for: 10m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.cluster }} cannot be reached or asked. The page /clusters has the cause."}

      - alert: SluiceClusterLaunchesNothing
        expr: >
          max by (cluster) (sluice_cluster_ready_attempts) > 0
          and max by (cluster) (sluice_cluster_live_jobs) == 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Attempts wait for {{ $labels.cluster }}, which has no job. It is paused, or has no scheduler."}

      - alert: SluiceUnknownJobs
        expr: max by (cluster) (sluice_cluster_unknown_jobs) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Jobs on {{ $labels.cluster }} belong to no attempt. The scheduler's log names them."}

      - alert: SluiceInfrastructureErrors
        expr: >
          sum(increase(sluice_attempts_total{verdict="infra-error"}[1h])) > 4
          and sum(increase(sluice_attempts_total{verdict="infra-error"}[1h]))
          > 0.2 * sum(increase(sluice_attempts_total[1h]))
        labels: {severity: warning}
        annotations: {summary: "More than a fifth of the last hour's attempts ended in infra-error."}

      - alert: SluiceReportsFailing
        expr: max(sluice_reports_failing) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "GitHub does not take Sluice's checks. The reporter's log has its answer."}

      - alert: SluiceReportsAbandoned
        expr: sum(increase(sluice_reports_abandoned_total[1h])) > 0
        labels: {severity: warning}
        annotations: {summary: "A check on GitHub will stay out of date. The reporter's log names the run."}
