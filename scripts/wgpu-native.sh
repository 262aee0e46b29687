#!/bin/sh
# Installs the makers' build of wgpu-native where tilemat looks for it. It runs on
# Linux, on macOS, and on Windows in Git Bash, and needs curl and unzip.
set -eu

release=v27.0.4.0
folder=$HOME/.local/share/tilemat/lib

# Go knows the architecture that programs are built for. uname may not, as Git
# Bash runs emulated on arm64.
case $(go env GOARCH 2>/dev/null || uname -m) in
amd64 | x86_64) machine=x86_64 ;;
arm64 | aarch64) machine=aarch64 ;;
*) machine= ;;
esac
case $(uname -s) in
Linux) target=linux-$machine library=libwgpu_native.so ;;
Darwin) target=macos-$machine library=libwgpu_native.dylib ;;
MINGW* | MSYS*) target=windows-$machine-msvc library=wgpu_native.dll ;;
*) machine= ;;
esac
if [ -z "$machine" ]; then
	echo "tilemat loads wgpu-native only on Linux, macOS and Windows, for amd64 and arm64" >&2
	exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
curl --fail --location --silent --show-error --output "$work/archive.zip" \
	"https://github.com/gfx-rs/wgpu-native/releases/download/$release/wgpu-$target-release.zip"
unzip -q -j "$work/archive.zip" "lib/$library" -d "$work"
mkdir -p "$folder"
mv -f "$work/$library" "$folder/"
echo "installed $folder/$library"
