# Alert rules for Prometheus. They expect the names of its jobs to start with "salient".
# docs/guides/monitoring.md has the steps.
groups:
  - name: salient-servers
    rules:
      - alert: SalientDown
        expr: up{job=~"salient.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }} of {{ $labels.job }} does not answer. It has stopped, or its tick loop is stuck.
      - alert: SalientRestarting
        expr: changes(process_start_time_seconds{job=~"salient.*"}[30m]) > 3
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} has started again more than three times in half an hour. Its log says why.
      - alert: SalientTicksLate
        expr: rate(salient_tick_overruns_total[5m]) / rate(salient_tick_seconds_count[5m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            Over 1% of the ticks of {{ $labels.instance }} are late. Give it a core of its own.
      - alert: SalientTicksDropped
        expr: rate(salient_dropped_ticks_total[5m]) > 1
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }} has stalled for over 5 s in 5 minutes, and its players have frozen.
      - alert: SalientPacketLoss
        expr: salient_loss_ratio{rank="median"} > 0.05 and on (instance) salient_players{kind="client"} >= 8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            Half the players of {{ $labels.instance }} lose over 5% of their packets. Look at the server's own link.
      - alert: SalientQueueLong
        expr: salient_queued_players >= 10
        for: 30m
        labels: {severity: info}
        annotations:
          summary: >-
            {{ $labels.instance }} has had a queue of ten or more for half an hour. Another server would fill.
      - alert: SalientAdminGuessing
        expr: increase(salient_admin_refusals_total[10m]) > 50
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} has refused over 50 admin requests in 10 minutes. Its evidence has their addresses.
  - name: salient-storage
    rules:
      - alert: SalientStateUnwritable
        expr: salient_state_writable == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }} cannot write its state folder. Mend that before you restart it.
      - alert: SalientBansUnsaved
        expr: salient_bans_unsaved > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }} has bans that are only in memory. A restart would lose them.
      - alert: SalientResultsUnsaved
        expr: salient_results_unsaved > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }} has results that are only in memory. A restart would lose them.
      - alert: SalientEvidenceLost
        expr: salient_evidence_writable == 0 or increase(salient_evidence_lost_total[15m]) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} is not keeping all of its evidence. Look at its disk.
      - alert: SalientRecordingStopped
        expr: salient_recording == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} records no replay. Free some space, or set record_max_mb.
      - alert: SalientWebhookDropping
        expr: increase(salient_webhook_dropped_total[15m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            A webhook of {{ $labels.instance }} is missing events. Its log says why.
  - name: salient-voice
    rules:
      - alert: SalientVoiceDown
        expr: salient_voice_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: >-
            The players of {{ $labels.instance }} have no voice, as its relay is down or out of reach.
      - alert: SalientVoiceRoutesStale
        expr: rate(salient_voice_dropped_total{reason="stale_routes"}[5m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            The relay {{ $labels.instance }} drops voice, as a server does not say in time who may hear it.
  - name: salient-fleet
    rules:
      - alert: SalientLobbyUnreachable
        expr: salient_lobby_reachable == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }} cannot reach its lobby, and gets no new players.
      - alert: SalientResultsWaiting
        expr: salient_results_queued > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            The lobby has not taken the results of {{ $labels.instance }} for 15 minutes.
      - alert: SalientResultsSetAside
        expr: increase(salient_results_total{outcome="set_aside"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: >-
            The lobby has refused a result of {{ $labels.instance }}. It is kept in the state folder.
      - alert: SalientSanctionsWaiting
        expr: salient_sanctions_queued > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} has bans or mutes that the rest of the fleet has not heard of.
      - alert: SalientLobbyFailing
        expr: >-
          sum(rate(salient_lobby_requests_total{status=~"5.."}[5m]))
          / sum(rate(salient_lobby_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            The lobby fails over 5% of its requests. Look at its database.
      - alert: SalientLobbyNoServers
        expr: max(salient_lobby_queued_parties) > 0 and max(salient_lobby_servers) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            Players are queued, and the lobby has no server for them.
      - alert: SalientLobbyWaitsLong
        expr: histogram_quantile(0.95, sum by (le) (rate(salient_lobby_wait_seconds_bucket[10m]))) > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            One player in twenty waits over a minute for a match. Keep more servers on standby.
      - alert: SalientAllocationsFailing
        expr: sum(increase(salient_lobby_allocations_total{outcome="failed"}[10m])) > 3
        labels: {severity: warning}
        annotations:
          summary: >-
            Agones refuses the lobby's allocations. The lobby's log says why.
