#!/bin/sh
# Installs the programs that `make e2e` and `make bench` need once, and prints the folder that holds them:
#
#     KUBEBUILDER_ASSETS=$(hack/install-tools.sh) make e2e
set -eu

packages="kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 kustomize=5.8.1 kubernetes-helm=4.2.0 nodejs=26.10.0"
# conda-forge lacks these, so they come from their makers.
go_programs="github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0 sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0"
# The tests also run these older releases of the API server, as kube-apiserver-1.29 and so on.
older_servers="1.29.4 1.30.3"
language_server=yaml-language-server@2.0.0

# Named after the versions, so that a change of one installs afresh.
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/crdpatch/tools-$(echo "$packages $go_programs $language_server" | cksum | cut -d ' ' -f 1)"

if [ ! -f "$prefix/.complete" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "$0: micromamba is not on PATH. Install it, or put these on PATH yourself: $packages $go_programs $language_server" >&2
		exit 1
	fi
	rm -rf "$prefix" # What an interrupted run left.
	# shellcheck disable=SC2086 # One argument for each package.
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge $packages >&2
	for program in $go_programs; do
		GOBIN="$prefix/bin" go install "$program"
	done
	PATH="$prefix/bin:$PATH" npm install --global --prefix "$prefix" --no-audit --no-fund "$language_server" >&2
	touch "$prefix/.complete"
fi
for version in $older_servers; do
	link="$prefix/bin/kube-apiserver-${version%.*}"
	if [ ! -e "$link" ]; then
		rm -rf "$prefix/servers/$version"
		micromamba create --yes --quiet --prefix "$prefix/servers/$version" --channel conda-forge --no-deps "kubernetes-server=$version" >&2
		ln -sf "$prefix/servers/$version/bin/kube-apiserver" "$link"
	fi
done
echo "$prefix/bin"
