- id: reconciler
  name: reconciler
  description: Judges the staged manifests, with the whole repository and its leases around them.
  entry: reconciler pre-commit
  language: python
  # A commit that only deletes a file names no file, and can still break others.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
