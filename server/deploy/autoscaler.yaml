# Keeps a few servers ready beyond those that are allocated. Make the buffer as many as players can fill
# in the time that a new pod, or a new node, takes to start.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: salient
spec:
  fleetName: salient
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 100
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
