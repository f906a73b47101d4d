package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/tools/internal/bench/figures"
	"github.com/salient-net/salient/tools/internal/bench/results"
)

// scriptPeer is the Godot project that has the workload of both machines.
const scriptPeer = "tools/peers/gdscript"

// scriptJobs time the same GDScript functions in Godot and on our machine. Godot is its release export template, which
// runs scripts faster than the editor does.
func (b *bench) scriptJobs() []job {
	project := filepath.Join(b.work, "gdscript")
	// An export template runs the project that lies beside it.
	game := filepath.Join(project, "game")
	install := once(func(ctx context.Context) error {
		found, err := command(ctx, b.Root, b.path("tools/scripts/find-exporter")).Output()
		if err != nil {
			return fmt.Errorf("find-exporter: %w", err)
		}
		_, template, _ := strings.Cut(strings.TrimSpace(string(found)), "\n")
		if err := os.CopyFS(project, os.DirFS(b.path(scriptPeer))); err != nil {
			return err
		}
		return b.prepare(ctx, "Godot's release build", project, []string{"install", template, game})
	})
	return []job{{"script", "GDScript in Godot and in Salient", b.Runs, []step{install}, func(ctx context.Context) error {
		return b.timeScripts(ctx, game)
	}}}
}

// timeScripts runs each function on one machine and then on the other, and fails unless their results agree.
func (b *bench) timeScripts(ctx context.Context, game string) error {
	ours, err := compileWorkload(b.path(scriptPeer + "/workload.gd"))
	if err != nil {
		return err
	}
	godot, err := startScriptPeer(ctx, game)
	if err != nil {
		return err
	}
	defer godot.stop()
	version, err := godot.readLine()
	if err != nil {
		return err
	}
	b.set.Describe("gdscript", version)
	for _, function := range figures.ScriptFunctions {
		want, theirTime, theirErr := cpuTime(godot.pid, godot.call, function)
		runtime.GC()
		got, ourTime, ourErr := cpuTime(os.Getpid(), ours, function)
		if err := cmp.Or(theirErr, ourErr); err != nil {
			return fmt.Errorf("%s(): %w", function, err)
		}
		if got != want {
			return fmt.Errorf("%s() gives %s in Godot, but %s here", function, want, got)
		}
		b.record(results.Result{Name: figures.ScriptName(function, "godot"), Values: map[string]float64{"ns/op": float64(theirTime)}})
		b.record(results.Result{Name: figures.ScriptName(function, "salient"), Values: map[string]float64{"ns/op": float64(ourTime)}})
	}
	return nil
}

// A caller calls a function of the workload, and returns its result as text.
type caller func(function string) (string, error)

// cpuTime returns a call's result, and the CPU time that all threads of a process spent meanwhile.
func cpuTime(pid int, call caller, function string) (string, time.Duration, error) {
	before, beforeErr := usageOf(pid)
	result, err := call(function)
	after, afterErr := usageOf(pid)
	return result, after.cpu - before.cpu, cmp.Or(err, beforeErr, afterErr)
}

// A runningPeer is Godot running main.gd of scriptPeer, which waits for the name of each function to call.
type runningPeer struct {
	pid    int
	input  io.Writer
	output *bufio.Reader
	stop   func()
}

func startScriptPeer(ctx context.Context, game string) (*runningPeer, error) {
	ctx, cancel := context.WithCancel(ctx)
	cmd := command(ctx, filepath.Dir(game), game, "--headless", "--no-header", "--quit-after", "1")
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, cmd.Start()); err != nil {
		cancel()
		return nil, err
	}
	return &runningPeer{cmd.Process.Pid, input, bufio.NewReader(output), func() {
		cancel()
		_ = cmd.Wait() // It ends by the interrupt, so its status says nothing.
	}}, nil
}

func (p *runningPeer) call(function string) (string, error) {
	if _, err := fmt.Fprintln(p.input, function); err != nil {
		return "", err
	}
	return p.readLine()
}

func (p *runningPeer) readLine() (string, error) {
	line, err := p.output.ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("there is no answer from Godot: %w", err)
	}
	return strings.TrimSpace(line), nil
}

// compileWorkload returns what calls the workload on our machine.
func compileWorkload(path string) (caller, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	compiled, err := script.Compile(script.Options{Files: []script.File{{Path: filepath.Base(path), Source: source}}})
	if err != nil {
		return nil, err
	}
	// A function does the work of many ticks in one call.
	limits := script.ModeLimits
	limits.Steps = script.TestLimits.Steps
	machine := script.NewMachine(limits)
	instance, err := compiled.NewInstance(machine)
	return func(function string) (string, error) {
		result, err := machine.Call(instance, compiled.Hook(function), nil)
		return strconv.FormatInt(result.Int(), 10), err
	}, err
}
