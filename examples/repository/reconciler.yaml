# Optional. It also marks the top of the manifests, when that is not the top of the repository.
apiVersion: reconciler.gitops/v1alpha1
kind: Settings
exclude:
  - drafts/
