# Tests the Go packages on the systems that .ci/run does not reach.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: systems-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # WebGPU runs on lavapipe under Linux, on WARP under Windows, and on a
        # virtual Metal device under macOS, which only the arm64 runners have.
        include:
          - { runner: ubuntu-24.04-arm, devices: "cpu,opencl,webgpu" }
          - { runner: macos-15, devices: "cpu,webgpu" }
          - { runner: macos-15-intel, devices: cpu }
          - { runner: windows-2025, devices: "cpu,webgpu", dxc: win32-x64 }
          - { runner: windows-11-arm, devices: "cpu,webgpu", dxc: win32-arm64 }
    defaults:
      run:
        shell: bash
    env:
      CGO_ENABLED: "0"
      TILEMAT_TEST_DEVICES: ${{ matrix.devices }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod

      - name: Install the software GPUs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends mesa-vulkan-drivers libvulkan1 pocl-opencl-icd ocl-icd-libopencl1
      - name: Install wgpu-native
        run: scripts/wgpu-native.sh
      - name: Install DXC from the npm package webgpu
        if: matrix.dxc
        working-directory: web
        run: |
          npm ci --ignore-scripts
          cp "node_modules/webgpu/dist/${{ matrix.dxc }}/dxcompiler.dll" ~/.local/share/tilemat/lib/

      - name: Check each GPU against the CPU
        run: |
          go run ./cmd/tilemat devices
          for device in ${TILEMAT_TEST_DEVICES//,/ }; do
            [ "$device" = cpu ] || go run ./cmd/tilemat check --device "$device"
          done
      # The two packages left out need Chromium and naga, and test nothing that depends on the system.
      - name: Test
        if: ${{ !cancelled() }}
        run: go list ./... | grep -Ev '/(wasmtest|portable)(/|$)' | xargs go test -timeout 75m
