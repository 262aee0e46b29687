//go:build !js

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"
)

func findBrowser() (string, error) {
	if path := os.Getenv("TILEMAT_CHROMIUM"); path != "" {
		return exec.LookPath(path)
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("there is no chromium on PATH: run `make deps`, or set $TILEMAT_CHROMIUM")
}

// startBrowser opens url in a new profile. It calls exited if the browser ends;
// quit ends it and removes the profile.
func startBrowser(path, url string, exited func(error)) (quit func(), err error) {
	profile, err := os.MkdirTemp("", "tilemat-chromium-")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, "--headless", "--enable-unsafe-webgpu", "--user-data-dir="+profile,
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-first-run",
		"--disable-background-timer-throttling",
		// No kernel may count on zeroed workgroup memory, and SwiftShader takes long to compile the zeroing.
		"--enable-dawn-features=disable_workgroup_init",
		"--disable-gpu-watchdog") // SwiftShader can take longer over a kernel than it allows
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	var log bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &log, time.Second
	hangUp, err := tether(cmd)
	if err == nil {
		cmd.Args = append(cmd.Args, url)
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(profile))
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		err := cmd.Wait()
		exited(errors.Join(fmt.Errorf("the browser ended:\n%s", &log), err))
	}()
	return func() {
		hangUp()
		select {
		case <-done:
		case <-time.After(3 * time.Second):
			_ = cmd.Process.Kill() // it may just have ended
			<-done
		}
		_ = os.RemoveAll(profile) // a leftover in the temporary folder fails no test
	}, nil
}

// tether gives the browser a debugging pipe, only because it quits when that
// closes: even if this process is killed, no browser is left running.
func tether(cmd *exec.Cmd) (hangUp func(), err error) {
	if runtime.GOOS == "windows" {
		return func() {}, nil
	}
	commands, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = []*os.File{commands, replies}
	cmd.Args = append(cmd.Args, "--remote-debugging-pipe")
	return func() { _ = ours.Close() }, nil
}
