package main

import (
	"fmt"
	"slices"
	"testing"
)

// lifetime stands in for the test that a bastion expects to end with.
// It fails by panicking, so that the deferred stops still run.
type lifetime struct {
	testing.TB
	cleanups []func()
}

func (*lifetime) Helper()                           {}
func (*lifetime) Fatal(args ...any)                 { panic(fmt.Sprint(args...)) }
func (*lifetime) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (*lifetime) Skipf(format string, args ...any)  { panic(fmt.Sprintf(format, args...)) }
func (l *lifetime) Cleanup(cleanup func())          { l.cleanups = append(l.cleanups, cleanup) }

func (l *lifetime) end() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
}
