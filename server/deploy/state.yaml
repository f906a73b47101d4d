# The state folder of every server. Results that are unsent or set aside, and bans, outlive a pod here, and
# any server sends what another has left.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: salient-state
spec:
  # If the cluster's default class cannot serve several nodes at once, add a storageClassName that can.
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
