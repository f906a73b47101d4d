# One Fleet for each mode and version. A server labels itself, so the lobby needs no list of fleets.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: salient
spec:
  # There is no replicas, so that applying this again does not undo the autoscaler's work.
  scheduling: Packed
  strategy:
    type: RollingUpdate
  # An update replaces no allocated server. This label has each of the old ones stop after its match.
  allocationOverflow:
    labels:
      salient-retire: "true"
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
        # The server finds it by this name, and tells its players the node's port.
        - name: voice
          portPolicy: Dynamic
          containerPort: 8777
          protocol: UDP
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 128
      # A node's upgrade may send SIGTERM, and the cluster's autoscaler may not.
      eviction:
        safe: OnUpgrade
      template:
        metadata:
          labels:
            app: salient-server
        spec:
          # One match of the default length, and then agones_flush_wait.
          terminationGracePeriodSeconds: 1900
          # Otherwise the lobby's Service makes variables that look like settings.
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: server
              image: salient-server
              env:
                - name: SALIENT_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
                - name: SALIENT_MODE
                  value: warfare
                - name: SALIENT_REGION
                  value: main
                - name: SALIENT_LOBBY
                  value: https://salient-lobby:7780
                - name: SALIENT_LOBBY_CA
                  value: /etc/salient/tls/ca.crt
                - name: SALIENT_LOBBY_CREDENTIAL
                  valueFrom:
                    secretKeyRef:
                      name: salient
                      key: server-credential
                - name: SALIENT_METRICS
                  value: ":9100"
                - name: SALIENT_LOG_FORMAT
                  value: json
              ports:
                - name: metrics
                  containerPort: 9100
              # There is no limit on the CPU, as a tick that is throttled is late.
              resources:
                requests:
                  cpu: "1"
                  memory: 256Mi
                limits:
                  memory: 512Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: state
                  mountPath: /var/lib/salient
                - name: lobby-ca
                  mountPath: /etc/salient/tls
                  readOnly: true
          volumes:
            - name: state
              persistentVolumeClaim:
                claimName: salient-state
            # The lobby's private key is in the same secret, and is left out.
            - name: lobby-ca
              secret:
                secretName: salient-lobby-tls
                items:
                  - key: ca.crt
                    path: ca.crt
