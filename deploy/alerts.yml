# Example Prometheus rules. docs/operating.md describes the metrics; tune the thresholds to your traffic.
groups:
  - name: skillog
    rules:
      - alert: SkillogOrgHalted
        expr: skillog_halted_orgs > 0
        labels: { severity: page }
        annotations:
          summary: An org answers 503. Its chain is broken, or this instance is too old for its events.
          description: The instance's log names the org and the commit.

      - alert: SkillogDiskFull
        expr: skillog_disk_full > 0
        labels: { severity: page }
        annotations:
          summary: The data folder's disk is full. Writes or history get 503, and revocations use a small reserve.
          description: Free some space or enlarge the disk, but delete nothing in the data folder. No restart is needed.

      - alert: SkillogModelStale
        expr: skillog_staleness_seconds{role="invocation"} > 60 < +Inf
        labels: { severity: page }
        annotations:
          summary: The model is behind. Orgs with unapplied changes get stale answers or 503.
          description: Check Kafka and the projector.

      - alert: SkillogNeverReady
        expr: skillog_staleness_seconds == +Inf
        for: 15m
        labels: { severity: page }
        annotations:
          summary: An instance has not caught up since it started.

      - alert: SkillogStaleAnswers
        expr: rate(skillog_stale_answers_total[5m]) > 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Some calls keep getting stale answers.

      - alert: SkillogProjectorBehind
        expr: min by (job) (skillog_lag_records{role="projector"}) > 1000
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: No projector keeps up with the journal.

      - alert: SkillogSlowBarrier
        expr: histogram_quantile(0.99, sum by (job, role, le) (rate(skillog_barrier_wait_seconds_bucket[5m]))) > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Requests wait over 100 ms to catch up with the journal.

      - alert: SkillogManyLostRaces
        expr: sum by (job) (rate(skillog_lost_races_total[5m])) > 10
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Registries keep racing for the same org. Sending its writes to one of them is faster.

      - alert: SkillogWrongClock
        expr: skillog_clock_faults_total > 0
        labels: { severity: ticket }
        annotations:
          summary: A commit is dated in the future, or before the one that it follows.
          description: Check the clock of each registry. The instance's log names the org and the times.

      - alert: SkillogWebhookFailing
        expr: skillog_webhooks_failing > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: A webhook's receiver takes no events. They wait, and the registry's log names the org.

      - alert: SkillogSecretsInMessages
        expr: sum by (job) (increase(skillog_masks_total{type="SECRET"}[1h])) > 20
        labels: { severity: ticket }
        annotations:
          summary: People paste credentials into chats unusually often. They were masked.

      - alert: SkillogInternalErrors
        expr: sum by (job) (rate(skillog_http_requests_total{status="500"}[5m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: Skillog met a fault of its own. Its log has the stack.
