// Command dbhub-live lets a model query databases without being given a password.
//
// SQL Server makes itself certificates with a negative serial number. Up to version 2016 it signs them
// with SHA-1, and then hangs up on a client that does not offer that hash.
//
//go:debug tlssha1=1
//go:debug x509negativeserial=1
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"dsh-dbhub-live/internal/cli"
	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/diagnostic"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/mcpserver"
	"dsh-dbhub-live/internal/page"
	"dsh-dbhub-live/internal/words"
)

// version is set at build time from package.json.
var version = "dev"

// exitWait is how long calls get to stop after a panic in the background. One may wait for the goroutine that died.
const exitWait = 3 * time.Second

func main() { os.Exit(run(cli.Servers{MCP: mcpserver.Serve, Page: page.Serve})) }

func run(servers cli.Servers) (status int) {
	postponeFirstCollection()
	if err := diagnostic.Start(); err != nil {
		// It comes last, so that an error's code stays the first word on stderr.
		defer fmt.Fprintln(os.Stderr, "note:", words.Person.Say(fault.From(err).Text))
	}
	ctx, stop := signal.NotifyContext(crash.Process, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(crash.Process, func() {
		time.Sleep(exitWait)
		os.Exit(reportCrash())
	})
	crash.Guard(func() { status = cli.Run(ctx, version, servers, os.Args[1:]) })()
	if crash.Process.Err() != nil {
		return reportCrash()
	}
	return status
}

func reportCrash() (status int) {
	fmt.Fprintln(os.Stderr, words.Person.Say(fault.From(crash.Err)))
	return 1
}

// postponeFirstCollection lets a small call end before the garbage collector starts, which saves 1 ms.
// The first collection restores the usual pace, so that large results take no more memory.
func postponeFirstCollection() {
	usual := debug.SetGCPercent(200)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
