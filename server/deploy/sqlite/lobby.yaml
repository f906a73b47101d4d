# What differs from ../lobby.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: salient-lobby
spec:
  # Only one node at a time can have the volume.
  replicas: 1
  strategy:
    type: Recreate
  template:
    spec:
      containers:
        - name: lobby
          env:
            - name: SALIENT_LOBBY_DATABASE
              value: /var/lib/salient/salient-lobby.db
              valueFrom: null
          volumeMounts:
            - name: data
              mountPath: /var/lib/salient
              readOnly: false
      volumes:
        - name: data
          emptyDir: null
          persistentVolumeClaim:
            claimName: salient-lobby
