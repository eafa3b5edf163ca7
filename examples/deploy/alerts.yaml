# Prometheus rules. Replicas report the same state, so each rule folds them into one alert.
groups:
  - name: reconciler
    rules:
      - alert: ReconcilerAbsent
        expr: absent(reconciler_consecutive_failures)
        for: 10m
        labels: {severity: critical}
        annotations: {summary: No controller is being scraped.}
      - alert: ReconcilerTaskFailing
        expr: min by (task) (reconciler_consecutive_failures) > 0
        for: 15m
        labels: {severity: critical}
        annotations: {summary: "The task {{ $labels.task }} fails on every replica."}
      - alert: ReconcilerRevisionNotApplied
        expr: min by (verdict) (reconciler_revision_verdict{verdict!="accepted"}) == 1
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "The newest revision is {{ $labels.verdict }}."}
      - alert: ReconcilerPoolNearlyFull
        expr: >-
          sum by (pool_namespace, pool) (reconciler_pool_addresses{use="free"})
          / sum by (pool_namespace, pool) (reconciler_pool_addresses) < 0.1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Under a tenth of the pool {{ $labels.pool }} is free."}
      - alert: ReconcilerClaimsPending
        expr: min(reconciler_pending_claims) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} claims have no address."}
      - alert: ReconcilerResourcesUnready
        expr: max by (kind, reason) (reconciler_unready_resources{reason!="Paused"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} of {{ $labels.kind }}: {{ $labels.reason }}."}
      - alert: ReconcilerDriftKeepsComingBack
        expr: sum(increase(reconciler_drifted_objects_total[1h])) > 10
        labels: {severity: warning}
        annotations: {summary: Something else keeps changing cloud objects of ours.}
      - alert: ReconcilerNodesUnwell
        expr: max(reconciler_silent_nodes) > 0 or max(reconciler_nodes{phase=~"Failed|RolledBack|Unreadable"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Nodes are silent or have failed; see `reconciler status`."}
      - alert: ReconcilerRolloutStopped
        expr: max(reconciler_control_plane_failed) == 1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: A control-plane operation has failed.}
