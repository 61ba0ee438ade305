#!/bin/sh
# Installs the programs that `make e2e` needs from conda-forge, once, and prints the folder that holds them:
#
#     KUBEBUILDER_ASSETS=$(hack/install-tools.sh) make e2e
set -eu

packages="kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 kustomize=5.8.1 kubernetes-helm=4.2.0"

# Named after the versions, so that a change of one installs afresh.
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/crdpatch/tools-$(echo "$packages" | cksum | cut -d ' ' -f 1)"

if [ ! -f "$prefix/.complete" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "$0: micromamba is not on PATH. Install it, or put these on PATH yourself: $packages" >&2
		exit 1
	fi
	rm -rf "$prefix" # What an interrupted run left.
	# shellcheck disable=SC2086 # One argument for each package.
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge $packages >&2
	touch "$prefix/.complete"
fi
echo "$prefix/bin"
