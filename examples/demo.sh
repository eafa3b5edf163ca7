#!/bin/sh
# Runs the main job on a scratch remote made from examples/repository. Needs `reconciler` on PATH.
set -eu

examples=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export RECONCILER_CACHE_DIR="$scratch/cache" GIT_CONFIG_GLOBAL="$scratch/gitconfig" GIT_PAGER=cat
git config --global user.name demo
git config --global user.email demo@example.com

say() { printf '\n\n# %s\n' "$1"; }
show() { printf '\n$ %s\n' "$*"; "$@"; }
refused() { status=0; show "$@" || status=$?; [ "$status" -eq 1 ]; }
push() { git add . && git commit --quiet --message "$1" && show git push --quiet origin main; }

git init --quiet --bare --initial-branch main "$scratch/remote.git"
cp -R "$examples/repository" "$scratch/clone"
cd "$scratch/clone"
git init --quiet --initial-branch main
git remote add origin "$scratch/remote.git"

say "Check the manifests, and push them"
show reconciler validate
push "Add the networks"

say "Create the state, once; then make a pass"
show reconciler init
show reconciler reconcile

say "The leases are in Git, on a branch of their own"
show reconciler get ipaddresses
show reconciler get ipaddresspools
git fetch --quiet
show git log -1 --stat origin/reconciler/state -- leases

say "Push a mistake: a gateway outside its subnet"
sed 's/via: 10.30.0.1/via: 10.3.0.1/' "$examples/repository/teams/data/network.yaml" \
    >teams/data/network.yaml
push "Change a gateway"
refused reconciler reconcile
refused reconciler status

say "Revert it, and ask for an address that is taken; that is caught before the push"
git revert --no-edit HEAD >/dev/null
cat >teams/web/metrics.yaml <<'END'
apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddress
metadata:
  name: metrics
  namespace: web
spec:
  networkRef: {kind: Network, name: backend}
  type: Static
  static:
    ip: 10.20.0.7
END
refused reconciler validate teams/web/metrics.yaml
show reconciler history 10.20.0.7
