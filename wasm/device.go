//go:build js && wasm

package main

import (
	"context"
	"strings"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/backend"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

func init() {
	defineAsync("open", func(c *call) task {
		name, options := c.string(0), deviceOptions(c, 1)
		return func(context.Context) (any, error) {
			dev, err := core.Open(name, options)
			if err != nil {
				return nil, err
			}
			info := describeDevice(dev.Info())
			info["passedOver"] = describeCandidates(dev.PassedOver())
			gpuDevice := js.Undefined()
			if gpu, ok := dev.Driver().(driver.JSDevice); ok {
				gpuDevice = gpu.GPUDevice()
			}
			return []any{handles.add(dev, dev), info, gpuDevice}, nil
		}
	})
	defineAsync("devices", func(c *call) task {
		options := deviceOptions(c, 0)
		return func(context.Context) (any, error) { return describeCandidates(backend.List(options)), nil }
	})
	define("close", func(c *call) (any, error) {
		dev := c.device()
		defer handles.releaseAll(dev)
		return nil, dev.Close()
	})
	defineBrief("device.wait", isOnCPU, func(c *call) task {
		dev := c.device()
		return func(ctx context.Context) (any, error) { return nil, dev.Wait(ctx) }
	})
	define("profile", func(c *call) (any, error) { return describeProfile(c.device().Profile()), nil })
	define("clearProfile", func(c *call) (any, error) {
		c.device().ClearProfile()
		return nil, nil
	})
}

// deviceOptions reads what deviceArguments in web/src/open.ts gives, from argument i on.
func deviceOptions(c *call, i int) driver.Options {
	options := driver.Options{DefaultLimits: c.bool(i + 2), Timing: c.bool(i + 3)}
	if c.has(i + 4) {
		options.Tuning = c.string(i + 4)
	}
	if gpu := c.value(i); gpu.Truthy() {
		options.GPU = gpu
	}
	if device := c.value(i + 1); device.Truthy() {
		options.GPUDevice = device
	}
	return options
}

func describeDevice(info *driver.Info) map[string]any {
	return object(
		"backend", info.Backend, "name", info.Name, "vendor", info.Vendor, "architecture", info.Architecture,
		"driver", info.Driver, "kind", info.Kind.String(), "nativeFloat64", info.NativeFloat64,
		"timing", info.Timestamps, "maxMatrixBytes", info.Limits.MaxBuffer, "memoryBytes", info.Limits.Memory,
	)
}

func describeCandidates(candidates []backend.Candidate) []any {
	list := []any{}
	for _, c := range candidates {
		entry := object("name", c.Name, "reason", c.Reason)
		if c.Info != nil {
			entry["info"] = describeDevice(c.Info)
		}
		list = append(list, entry)
	}
	return list
}

func describeProfile(p core.Profile) map[string]any {
	list := []any{}
	for _, op := range p.Operations {
		list = append(list, object(
			"name", javaScriptName(op.Name), "calls", op.Calls, "launches", op.Launches, "bytes", op.Bytes,
			"milliseconds", op.Time.Seconds()*1000,
		))
	}
	primitives := []any{}
	for _, step := range p.Primitives {
		primitives = append(primitives, object(
			"name", step.Name, "launches", step.Launches, "bytes", step.Bytes, "milliseconds", step.Time.Seconds()*1000,
		))
	}
	return object(
		"operations", list, "primitives", primitives,
		"waits", p.Waits, "waitMilliseconds", p.WaitTime.Seconds()*1000,
		"compilations", p.Compilations, "compileMilliseconds", p.CompileTime.Seconds()*1000, "compiling", p.Compiling,
		"liveBytes", p.LiveBytes, "peakBytes", p.PeakBytes, "liveBuffers", p.LiveBuffers,
	)
}

// javaScriptName turns "MatMul" into "matMul", and "SVD" into "svd".
func javaScriptName(goName string) string {
	if goName == strings.ToUpper(goName) {
		return strings.ToLower(goName)
	}
	return strings.ToLower(goName[:1]) + goName[1:]
}
