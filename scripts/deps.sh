#!/bin/sh
# Installs what the whole test suite, the linters and the benchmarks need.
# Whatever is already there is left alone, so it is quick to run again.
# With the argument "portable", it adds what `make test-portable` needs.
set -eu
cd "$(dirname "$0")/.."

# The library looks for wgpu-native in $home/lib, and make for tools in $home/conda/bin.
home=$HOME/.local/share/tilemat
debian="mesa-vulkan-drivers libvulkan1 pocl-opencl-icd ocl-icd-libopencl1 chromium firefox-esr
	qemu-user libc6-arm64-cross python3-numpy python3-scipy libclblast1 libopenblas0 spirv-tools"
conda="golangci-lint=2.12 actionlint=1.7"
incomplete=

lacking() {
	echo "make deps: $*" >&2
	incomplete=1
}

has() { command -v "$1" >/dev/null; }

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_debian() {
	if ! has apt-get; then
		lacking "there is no apt-get; install your system's equivalents of:" $debian
		return
	fi
	missing=
	for package in $debian; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
	done
	[ -n "$missing" ] || return 0
	as_root apt-get update -qq
	offered=
	for package in $missing; do
		if apt-get install -s "$package" >/dev/null 2>&1; then
			offered="$offered $package"
		else
			lacking "this system does not offer $package"
		fi
	done
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $offered
}

install_conda() {
	[ "$(cat "$home/conda/.wanted" 2>/dev/null)" != "$conda" ] || return 0
	for tool in micromamba mamba conda ""; do
		has "$tool" && break
	done
	if [ -z "$tool" ]; then
		lacking "install micromamba, mamba or conda, to get from conda-forge: $conda"
		return
	fi
	rm -rf "$home/conda"
	mkdir -p "$home/lib"
	"$tool" create -y -q -p "$home/conda" --override-channels -c conda-forge $conda
	[ ! -f "$home/conda/lib/libwgpu_native.so" ] || ln -sf "$home/conda/lib/libwgpu_native.so" "$home/lib/"
	echo "$conda" >"$home/conda/.wanted"
}

install_npm() {
	if ! has npm; then
		lacking "install Node.js 20 or later with npm, for the JavaScript tests and linters"
		return
	fi
	for lock in web/package-lock.json web/*/package-lock.json bench/package-lock.json bench/*/package-lock.json; do
		folder=$(dirname "$lock")
		if [ -f "$lock" ] && ! cmp -s "$lock" "$folder/node_modules/.installed"; then
			(cd "$folder" && npm ci --no-audit --no-fund)
			cp "$lock" "$folder/node_modules/.installed"
		fi
	done
}

# macOS has Metal and OpenCL, and so needs no software GPU.
install_macos() {
	[ -f "$home/lib/libwgpu_native.dylib" ] || scripts/wgpu-native.sh
	if has spirv-val; then
		return
	elif has brew; then
		brew install spirv-tools
	else
		lacking "install spirv-tools, as from Homebrew"
	fi
}

go mod download
if [ "$(uname -s)" = Darwin ]; then
	[ "${1:-}" != portable ] || lacking "make test-portable needs Linux, for Wine and Oclgrind"
	install_macos
else
	[ "${1:-}" != portable ] || debian="$debian wine64 oclgrind gcc libc6-dev binutils-mingw-w64-x86-64"
	conda="wgpu-native=27 $conda"
	install_debian
fi
install_conda
install_npm
[ -z "$incomplete" ]
