//go:build !js

package webgpu

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// This file says where wgpu-native is looked for, and how it gets there.

// release is the build of libraryVersion that users are sent to.
const release = "v27.0.4.0"

func libraryName(system string) string {
	switch system {
	case "darwin":
		return "libwgpu_native.dylib"
	case "windows":
		return "wgpu_native.dll"
	}
	return "libwgpu_native.so"
}

// installFolder returns the folder that `make deps` fills, or "" if the user has no home.
func installFolder() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share", "tilemat", "lib")
}

// ownFolders returns the folders whose libraries were put there for this program.
func ownFolders() []string {
	var folders []string
	if program, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(program))
	}
	if folder := installFolder(); folder != "" {
		folders = append(folders, folder)
	}
	return folders
}

// searchPath returns where to look for the library, in order.
func searchPath() []string {
	if path := os.Getenv("TILEMAT_WGPU_LIBRARY"); path != "" {
		return []string{path}
	}
	folders := ownFolders()
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" && runtime.GOOS == "windows" {
		folders = append(folders, filepath.Join(prefix, "Library", "bin"))
	} else if prefix != "" {
		folders = append(folders, filepath.Join(prefix, "lib"))
	}
	var paths []string
	name := libraryName(runtime.GOOS)
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, name))
	}
	if runtime.GOOS == "darwin" {
		// There a bare name would match the working directory, and Homebrew's unusable build.
		return paths
	}
	return append(paths, name)
}

// archiveURL returns the address of the makers' build for a system, or "" if
// the library cannot be loaded there.
func archiveURL(system, arch string) string {
	pattern := map[string]string{"linux": "linux-%s", "darwin": "macos-%s", "windows": "windows-%s-msvc"}[system]
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[arch]
	if pattern == "" || machine == "" {
		return ""
	}
	return fmt.Sprintf("https://github.com/gfx-rs/wgpu-native/releases/download/%s/wgpu-%s-release.zip", release, fmt.Sprintf(pattern, machine))
}

// installStep tells a user how to get the library.
func installStep(system, arch string) string {
	url := archiveURL(system, arch)
	if url == "" {
		return "use the cpu device"
	}
	place := "beside the program"
	if folder := installFolder(); folder != "" {
		place = "in " + folder
	}
	return fmt.Sprintf("download %s and put its lib/%s %s, or set $TILEMAT_WGPU_LIBRARY to that file", url, libraryName(system), place)
}
