# It must be a disk: SQLite is not safe on a network's file system.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: salient-lobby
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
