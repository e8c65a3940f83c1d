#!/usr/bin/env bash
# Tests Bobbin on a real kubelet. Needs Linux and root.
#
#   hack/e2e.sh install [spark]    install what the tests need, from Debian and conda-forge
#   hack/e2e.sh [FLAG...]          run the end-to-end tests; flags go to go test
#   hack/e2e.sh spark [FLAG...]    run Spark on the node
set -euo pipefail
cd "$(dirname "$0")/.."

cache=${BOBBIN_SANDBOX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bobbin}
node=$cache/node-1.34.3
spark=$cache/spark-4.1.2

conda_install() {
	local prefix=$1
	shift
	[[ -e $prefix/.complete ]] && return
	rm -rf "$prefix"
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
	touch "$prefix/.complete"
}

require() {
	[[ -e $1/.complete ]] && return
	echo "$1 is missing: run hack/e2e.sh $2" >&2
	exit 1
}

run() {
	require "$node" install
	PATH=$node/bin:$PATH go test -count=1 -v -timeout=30m "$@"
}

case ${1:-} in
install)
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		busybox-static containerd containernetworking-plugins iproute2 nftables runc
	conda_install "$node" kubernetes-node=1.34.3 coredns=1.8.4
	if [[ ${2:-} == spark ]]; then
		conda_install "$spark" pyspark=4.1.2 openjdk=21 python=3.12 bash
	fi
	;;
spark)
	shift
	require "$spark" "install spark"
	BOBBIN_E2E_SPARK=$spark run -tags=e2e,spark -run=Spark ./test/e2e "$@"
	;;
*)
	run -tags=e2e ./test/e2e "$@"
	;;
esac
