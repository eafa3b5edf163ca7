# Copy to .gitea/workflows/reconciler.yml or .forgejo/workflows/reconciler.yml, and replace the
# address of reconciler. Pin @main to a commit you trust.
# The runner's image needs Node, Git 2.38 or later, and Python 3.11 or later with venv.
name: reconciler

on:
  pull_request:

permissions:
  contents: read
  issues: write
  pull-requests: write
  statuses: write

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install reconciler
        run: |
          python3 -I -m venv /tmp/reconciler
          /tmp/reconciler/bin/pip install --quiet git+https://YOUR-FORGE/YOUR-ORG/reconciler.git@main
      - name: Check the change
        run: /tmp/reconciler/bin/reconciler check
        env:
          RECONCILER_FORGE_TOKEN: ${{ secrets.GITHUB_TOKEN }}
