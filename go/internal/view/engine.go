package view

import (
	"cmp"

	"dsh-dbhub-live/internal/source"
)

// Engine is all that the browser knows of a kind of database: what it is called, and which fields its form has.
type Engine struct {
	Name          source.Engine `json:"name"`
	Title         string        `json:"title"`
	IsFile        bool          `json:"isFile"`
	HasSearchPath bool          `json:"hasSearchPath"`
}

// OfEngine describes an engine. An unknown one has its name as its title.
func OfEngine(name source.Engine) Engine {
	traits := name.Traits()
	return Engine{name, cmp.Or(traits.Title, string(name)), traits.IsFile, traits.HasSearchPath}
}

// Engines describes every engine, in the order in which they are offered.
func Engines() (all []Engine) {
	for _, traits := range source.Engines() {
		all = append(all, OfEngine(traits.Engine))
	}
	return all
}
