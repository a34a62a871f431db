// Command dbhub-live lets a model query databases without being given a password.
//
// SQL Server makes itself certificates with a negative serial number.
//
//go:debug x509negativeserial=1
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"dsh-dbhub-live/internal/cli"
)

// version is set at build time from package.json.
var version = "dev"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := cli.Run(ctx, version, os.Args[1:])
	stop()
	os.Exit(status)
}
