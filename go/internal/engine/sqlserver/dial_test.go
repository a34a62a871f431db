package sqlserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"testing"

	"dsh-dbhub-live/internal/fault"
)

func TestBrowserIsAskedThroughDialForAMissingPort(t *testing.T) {
	t.Parallel()
	const browser, instance = "udp db.invalid:1434", "tcp db.invalid:50123"
	noDatagrams := fault.At(fault.LayerForwarding, fault.New(fault.TunnelFailed, "a tunnel carries no datagrams."))
	for name, test := range map[string]struct {
		instance string
		port     int
		udpError error
		dialled  []string
		code     fault.Code
		layer    fault.Layer
	}{
		"listed":     {instance: "SqlExpress", dialled: []string{browser, instance}},
		"port given": {instance: "SqlExpress", port: 50123, dialled: []string{instance}},
		"not listed": {instance: "other", dialled: []string{browser}, code: fault.SourceUnreachable,
			layer: fault.LayerNetwork},
		"dial has a code": {instance: "SqlExpress", udpError: noDatagrams, dialled: []string{browser},
			code: fault.TunnelFailed, layer: fault.LayerForwarding},
		"no route": {instance: "SqlExpress", udpError: errors.New("no route"), dialled: []string{browser},
			code: fault.SourceUnreachable, layer: fault.LayerNetwork},
	} {
		t.Run(name, func(t *testing.T) {
			target := new(responder).start(t)
			listening := target.Address()
			target.Host, target.Port, target.Instance = "db.invalid", test.port, test.instance
			var dialled []string
			conn, err := Open(
				t.Context(),
				target,
				account,
				func(ctx context.Context, network, address string) (net.Conn, error) {
					dialled = append(dialled, network+" "+address)
					if network == "udp" {
						return browserListing("SQLEXPRESS", 50123), test.udpError
					}
					return new(net.Dialer).DialContext(ctx, network, listening)
				},
			)
			if err == nil {
				conn.Close()
			}
			if wantCode(t, err, test.code); err != nil {
				wantFailure(t, err, test.code, test.layer)
			}
			// The responder has no TLS, so prefer comes back for plain text.
			if got := dialled[:min(len(dialled), len(test.dialled))]; !slices.Equal(got, test.dialled) {
				t.Errorf("dialled %q, want %q first", dialled, test.dialled)
			}
		})
	}
}

// browserListing returns a connection to a SQL Server Browser that knows one instance.
func browserListing(instance string, port int) net.Conn {
	client, browser := net.Pipe()
	go func() {
		defer browser.Close()
		if _, err := browser.Read(make([]byte, 1)); err == nil {
			_, _ = fmt.Fprintf(browser, "\x05\x00\x00ServerName;DB;InstanceName;%s;tcp;%d;;", instance, port)
		}
	}()
	return client
}
