# Two lobbies on one PostgreSQL. They speak HTTPS alone. For the players, put an Ingress or a Gateway with a
# public certificate before the Service, and give its addresses in SALIENT_LOBBY_TRUSTED_PROXIES.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: salient-lobby
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: salient-lobby
rules:
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: salient-lobby
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: salient-lobby
subjects:
  - kind: ServiceAccount
    name: salient-lobby
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: salient-lobby
spec:
  replicas: 2
  selector:
    matchLabels:
      app: salient-lobby
  template:
    metadata:
      labels:
        app: salient-lobby
    spec:
      serviceAccountName: salient-lobby
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app: salient-lobby
      containers:
        - name: lobby
          image: salient-lobby
          args: [--agones, "--metrics=:9100", --log-format=json]
          env:
            - name: SALIENT_LOBBY_DATABASE
              valueFrom:
                secretKeyRef:
                  name: salient
                  key: database
            - name: SALIENT_LOBBY_SERVER_CREDENTIAL
              valueFrom:
                secretKeyRef:
                  name: salient
                  key: server-credential
            - name: SALIENT_LOBBY_TLS_CERT
              value: /etc/salient/tls/tls.crt
            - name: SALIENT_LOBBY_TLS_KEY
              value: /etc/salient/tls/tls.key
          ports:
            - name: api
              containerPort: 7780
            - name: metrics
              containerPort: 9100
          readinessProbe:
            httpGet:
              path: /healthz
              port: api
              scheme: HTTPS
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests:
              cpu: 500m
              memory: 256Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            # Read-only, so that a SQLite file cannot be made where it would go with the pod. See sqlite/.
            - name: data
              mountPath: /var/lib/salient
              readOnly: true
            - name: tls
              mountPath: /etc/salient/tls
              readOnly: true
            - name: database-ca
              mountPath: /etc/salient/database
              readOnly: true
      volumes:
        - name: data
          emptyDir: {}
        - name: tls
          secret:
            secretName: salient-lobby-tls
        # For a PostgreSQL whose certificate is from a private authority.
        - name: database-ca
          secret:
            secretName: salient-database-ca
            optional: true
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: salient-lobby
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: salient-lobby
---
apiVersion: v1
kind: Service
metadata:
  name: salient-lobby
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    app: salient-lobby
  ports:
    - name: api
      port: 7780
      targetPort: api
      appProtocol: https
