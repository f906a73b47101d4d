# One lobby, with its SQLite file on a volume that outlives the pod.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - volume.yaml
patches:
  - path: lobby.yaml
