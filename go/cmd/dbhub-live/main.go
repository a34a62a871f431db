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
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"dsh-dbhub-live/internal/cli"
	"dsh-dbhub-live/internal/mcpserver"
	"dsh-dbhub-live/internal/page"
)

// version is set at build time from package.json.
var version = "dev"

func main() {
	postponeFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := cli.Run(ctx, version, cli.Servers{MCP: mcpserver.Serve, Page: page.Serve}, os.Args[1:])
	stop()
	os.Exit(status)
}

// postponeFirstCollection lets a small call end before the garbage collector starts, which saves 1 ms.
// The first collection restores the usual pace, so that large results take no more memory.
func postponeFirstCollection() {
	usual := debug.SetGCPercent(200)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
