// Command serve starts the named engines' test databases for the JavaScript
// tests and the benchmark. It prints them as one line of JSON and stops them
// when its stdin closes. The name sshd starts a bastion that takes a password or a key,
// and sshd-code one that takes a password and then a one-time code.
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

var bastions = map[string]testdb.SSHMethods{
	"sshd":      testdb.ByPassword + " " + testdb.ByKey,
	"sshd-code": testdb.ByPasswordAndCode,
}

func main() {
	if err := serve(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func serve(engines []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	databases := map[string]any{}
	for _, engine := range engines {
		if methods, isBastion := bastions[engine]; isBastion {
			lifetime := &lifetime{}
			defer lifetime.end()
			bastion := testdb.NewBastion(lifetime, methods)
			databases[engine] = map[string]any{"port": bastion.Route.Port, "user": bastion.Login.SSHUser,
				"password": bastion.Login.SSHPassword, "key": bastion.KeyPath, "privateHost": testdb.PrivateHost,
				"codes": []string{bastion.NextCode(), bastion.NextCode(), bastion.NextCode()}}
			continue
		}
		server, err := testdb.Start(source.Engine(engine))
		if err != nil {
			return err
		}
		defer server.Stop()
		db, err := server.NewDatabase()
		if err != nil {
			return err
		}
		databases[engine] = map[string]any{"url": db.URL(), "user": db.Login.User, "password": db.Login.Password,
			"client": db.Client, "certificates": server.Certificates}
	}
	if err := json.NewEncoder(os.Stdout).Encode(databases); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	<-ctx.Done()
	return nil
}
