# docs/guides/fleets.md has the steps. Set newName and newTag to where you have pushed these two images.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - lobby.yaml
  - state.yaml
  - fleet.yaml
  - autoscaler.yaml
# For one lobby with a SQLite file, in place of two with PostgreSQL:
# components: [sqlite]
images:
  - name: salient-server
    newName: salient-server
    newTag: latest
  - name: salient-lobby
    newName: salient-lobby
    newTag: latest
