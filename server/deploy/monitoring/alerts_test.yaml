# promtool test rules alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a restart is no outage, and other jobs are not ours
    interval: 1m
    input_series:
      - {series: 'up{job="salient-server", instance="restarted"}', values: 1 0 1x10}
      - {series: 'up{job="salient-server", instance="gone"}', values: 1 0x11}
      - {series: 'up{job="node", instance="other"}', values: 0x12}
    alert_rule_test:
      - alertname: SalientDown
        eval_time: 2m
        exp_alerts: []
      - alertname: SalientDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: salient-server, instance: gone}
            exp_annotations:
              summary: >-
                gone of salient-server does not answer. It has stopped, or its tick loop is stuck.

  - name: late ticks count as a share, and an idle server has none
    interval: 1m
    input_series:
      - {series: 'salient_tick_seconds_count{instance="slow"}', values: 0+3600x15}
      - {series: 'salient_tick_overruns_total{instance="slow"}', values: 0+72x15}
      - {series: 'salient_tick_seconds_count{instance="sound"}', values: 0+3600x15}
      - {series: 'salient_tick_overruns_total{instance="sound"}', values: 0+18x15}
      - {series: 'salient_tick_seconds_count{instance="idle"}', values: 900x15}
      - {series: 'salient_tick_overruns_total{instance="idle"}', values: 900x15}
    alert_rule_test:
      - alertname: SalientTicksLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, instance: slow}
            exp_annotations:
              summary: >-
                Over 1% of the ticks of slow are late. Give it a core of its own.

  - name: a few players on bad links are not the server's loss
    interval: 1m
    input_series:
      - {series: 'salient_loss_ratio{instance="full", rank="median"}', values: 0.1x10}
      - {series: 'salient_players{instance="full", kind="client"}', values: 100x10}
      - {series: 'salient_loss_ratio{instance="quiet", rank="median"}', values: 0.1x10}
      - {series: 'salient_players{instance="quiet", kind="client"}', values: 2x10}
      - {series: 'salient_players{instance="quiet", kind="bot"}', values: 40x10}
    alert_rule_test:
      - alertname: SalientPacketLoss
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, instance: full, rank: median}
            exp_annotations:
              summary: >-
                Half the players of full lose over 5% of their packets. Look at the server's own link.

  - name: a result that is set aside shows for an hour
    interval: 1m
    input_series:
      - {series: 'salient_results_total{instance="a", outcome="set_aside"}', values: 0 0 1x70}
      - {series: 'salient_results_total{instance="a", outcome="acknowledged"}', values: 0+1x72}
    alert_rule_test:
      - alertname: SalientResultsSetAside
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, outcome: set_aside}
            exp_annotations:
              summary: >-
                The lobby has refused a result of a. It is kept in the state folder.
      - alertname: SalientResultsSetAside
        eval_time: 70m
        exp_alerts: []

  - name: players' mistakes are not the lobby's failures
    interval: 1m
    input_series:
      - {series: 'salient_lobby_requests_total{status="200"}', values: 0+600x30}
      - {series: 'salient_lobby_requests_total{status="404"}', values: 0+600x30}
      - {series: 'salient_lobby_requests_total{status="503"}', values: 0x15 0+600x15}
    alert_rule_test:
      - alertname: SalientLobbyFailing
        eval_time: 14m
        exp_alerts: []
      - alertname: SalientLobbyFailing
        eval_time: 28m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: >-
                The lobby fails over 5% of its requests. Look at its database.
