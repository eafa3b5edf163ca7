# Copy to .github/workflows/reconciler.yml, and replace YOUR-ORG. Pin @main to a commit you trust.
name: reconciler

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  pull-requests: write
  statuses: write

# One run at a time for each pull request, so that two never both create the comment.
concurrency:
  group: reconciler-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: YOUR-ORG/reconciler@main
        with:
          format: github
