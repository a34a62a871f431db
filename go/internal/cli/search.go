package cli

import (
	"cmp"
	"fmt"
	"os"

	"dsh-dbhub-live/internal/inspect"
	"dsh-dbhub-live/internal/words"
)

//nolint:lll // a tag cannot be wrapped
type searchCommand struct {
	sourceArgument
	Pattern   string `arg:"" optional:"" help:"A part of a name or a comment, or a LIKE pattern. With --type value, the text to find."`
	Type      string `enum:",all,schema,table,view,column,index,procedure,function,trigger,sequence,type,value,query,activity,slow_query,health" default:"" help:"What to list: all (the default), schema, table, view, column, index, procedure, function, trigger, sequence or type. Or value, to find the columns that hold a text; query, for the saved queries; activity, slow_query or health, for the server's state." placeholder:"TYPE"`
	Detail    string `enum:",names,summary,full,profile,ddl" default:"" help:"How much to show: names (the default), summary or full. Or profile, for real values; ddl, for a script that can be run." placeholder:"LEVEL"`
	Schema    string `help:"Only this schema." placeholder:"NAME"`
	Table     string `help:"Only this table or view. With no --type, it is shown in full." placeholder:"NAME"`
	CompareTo string `help:"Show how this other connection differs." placeholder:"SOURCE"`
	Limit     int    `help:"The most objects to show, up to 1000." placeholder:"N"`
	Offset    int    `help:"Skip this many objects." placeholder:"N"`
	output
}

// listing is what a search found, for a program.
type listing struct {
	Heading string   `json:"heading"`
	Text    string   `json:"text"`
	Count   int      `json:"count"`
	Notes   []string `json:"notes"`
}

func (c searchCommand) Run(e env) error {
	e.caller.Reveal = mayReveal()
	found, err := e.app.Inspector.Search(e.ctx, e.caller, c.request())
	if err != nil {
		return err
	}
	heading := words.Person.Say(found.Heading)
	if c.JSON {
		notes := append([]string{}, words.Person.SayAll(found.Notes)...)
		return c.print(listing{heading, found.Lines, found.Shown, notes}, "")
	}
	// Stdout has the objects alone, so that DDL can be saved and run.
	fmt.Fprintln(os.Stderr, heading)
	if _, err := fmt.Print(found.Lines); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "(%s)\n", words.Person.Say(found.Count))
	warn(found.Notes)
	return nil
}

func (c searchCommand) request() inspect.Request {
	r := inspect.Request{Source: c.Source, CompareTo: c.CompareTo}
	r.ObjectType, r.DetailLevel, r.Pattern, r.Schema, r.Table = c.Type, c.Detail, c.Pattern, c.Schema, c.Table
	r.Limit, r.Offset = c.Limit, c.Offset
	if c.Type == "" && (c.Table != "" || c.Detail == "profile") {
		r.ObjectType, r.DetailLevel = "table", cmp.Or(c.Detail, "full")
	}
	r.ObjectType = cmp.Or(r.ObjectType, "all")
	return r
}
