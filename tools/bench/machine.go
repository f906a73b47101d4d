package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"time"
)

// describeMachine records the hardware, the Go version and the commit. It leaves out what it cannot find, as on a
// system with no /proc or a copy with no git.
func (b *bench) describeMachine(ctx context.Context) {
	find := func(path, pattern string) string {
		text, _ := os.ReadFile(path)
		if found := regexp.MustCompile("(?m)" + pattern).FindSubmatch(text); found != nil {
			return string(found[1])
		}
		return ""
	}
	cpu := find("/proc/cpuinfo", `^model name\s*: (.*)`)
	if megahertz, err := strconv.ParseFloat(find("/proc/cpuinfo", `^cpu MHz\s*: (.*)`), 64); err == nil {
		cpu += fmt.Sprintf(", %.1f GHz", megahertz/1000)
	}
	for _, flag := range [][2]string{{"avx2", "AVX2"}, {"avx512f", "AVX-512"}, {"hypervisor", "in a virtual machine"}} {
		if find("/proc/cpuinfo", `^flags.*\b(`+flag[0]+`)\b`) != "" {
			cpu += ", " + flag[1]
		}
	}
	b.set.Describe("cpu", cpu)
	b.set.Describe("cores", strconv.Itoa(runtime.NumCPU()))
	if kibibytes, err := strconv.ParseFloat(find("/proc/meminfo", `^MemTotal:\s*(\d+)`), 64); err == nil {
		b.set.Describe("memory", fmt.Sprintf("%.0f GiB", kibibytes/(1<<20)))
	}
	b.set.Describe("system", runtime.GOOS+"/"+runtime.GOARCH)
	b.set.Describe("go", runtime.Version())
	b.set.Describe("date", time.Now().Format(time.DateOnly))
	if commit, err := output(command(ctx, b.Root, "git", "rev-parse", "--short", "HEAD")); err == nil {
		// Changes under docs are ignored, as an earlier run rewrites a page there.
		if changes, _ := output(command(ctx, b.Root, "git", "status", "--porcelain", "--", ":!docs")); changes != "" {
			commit += ", with changes"
		}
		b.set.Describe("commit", commit)
	}
}
