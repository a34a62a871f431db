package discover

import (
	"fmt"
	"strings"
	"testing"
)

// node is a project with a package.json that depends on the packages.
func node(packages ...string) files {
	return files{"package.json": `{"keywords": ["next", "mysql"], "dependencies": {"` +
		strings.Join(packages, `": "next", "`) + `": "1"}}`}
}

func devScript(script string) files {
	return files{
		"package.json": fmt.Sprintf(
			`{"scripts": {"dev": %q, "start": "node --env-file=.env.prod a"}}`,
			script,
		),
	}
}

func TestOnlyTheFilesThatTheApplicationLoadsAreLayered(t *testing.T) {
	t.Parallel()
	const local, development = ".env.local", ".env.development"
	every := files{}
	for _, name := range []string{"", ".local", ".development", ".dev", ".prod", ".test", ".example", ".test.local"} {
		every[".env"+name] = "DATABASE_URL=mysql://h/env" + name
	}
	neither, notDevelopment := []string{development, local}, []string{development}
	for name, test := range map[string]struct {
		more       files
		winner     string
		passedOver []string
	}{
		"no loader":           {nil, local, notDevelopment},
		"no loader in Node":   {node("express"), local, notDevelopment},
		"Express with dotenv": {node("express", "dotenv"), ".env", neither},
		"and Vite for pages":  {node("express", "dotenv", "vite"), ".env", neither},
		"NestJS":              {node("@nestjs/config"), ".env", neither},
		"Nuxt":                {node("nuxt", "vite"), ".env", neither},
		"phpdotenv":           {files{"composer.json": `{"require": {"vlucas/phpdotenv": "^5"}}`}, ".env", neither},
		"python-dotenv":       {files{"requirements/base.txt": "Python_Dotenv==1.0"}, ".env", neither},
		"godotenv":            {files{"go.mod": "require github.com/joho/godotenv v1.5.1"}, ".env", neither},
		"Sinatra":             {files{"Gemfile": "gem 'sinatra'\ngem 'dotenv' # not rails"}, ".env", neither},
		"Laravel":             {node("vite").and(files{"artisan": ""}), ".env", neither},
		"Node's --env-file":   {devScript("node --env-file .env a.js"), ".env", neither},
		"the last --env-file": {devScript("node --env-file=.env --env-file=./.env.local a"), local, notDevelopment},
		"dotenv's first -e":   {devScript("dotenv -e .env.development -e .env.local -- node a"), development, nil},
		"Next.js":             {node("next", "vite", "dotenv"), local, nil},
		"no local file":       {node("next").and(files{local: "# nothing"}), development, nil},
		"a mode's local file": {
			node("next").and(files{development + ".local": "DATABASE_URL=mysql://h/env.development.local"}),
			development + ".local", nil,
		},
		"Bun":                {files{"bun.lock": ""}, local, nil},
		"Vite":               {node("vite"), development, nil},
		"SvelteKit":          {node("@sveltejs/kit", "dotenv", "express"), development, nil},
		"Rails with Vite":    {node("vite").and(files{"Gemfile": "gem 'dotenv-rails'"}), local, nil},
		"Rails with dotenv":  {files{"Gemfile": "gem 'rails'\ngem \"dotenv\""}, local, nil},
		"Symfony":            {files{"symfony.lock": ""}, ".env.dev", notDevelopment},
		"Symfony's APP_ENV":  {files{"symfony.lock": "", local: "APP_ENV=prod"}, ".env.prod", notDevelopment},
		"Symfony under test": {files{"symfony.lock": "", local: "APP_ENV=test"}, ".env", notDevelopment},
	} {
		var problems []string
		for _, file := range test.passedOver {
			problems = append(problems, file+": passed over")
		}
		want := fmt.Sprintf("%s DATABASE_URL mysql://h:3306/%s :", test.winner, test.winner[1:])
		wantFirst(t, name, every.and(test.more), want, problems...)
	}
}

func TestSymfonysDumpHidesTheOtherFiles(t *testing.T) {
	t.Parallel()
	workspace := files{
		"composer.json":  `{"require": {"symfony/framework-bundle": "7"}}`,
		".env":           "DATABASE_URL=mysql://h/stale",
		".env.local.php": "<?php\nreturn array (\n  'DATABASE_URL' => 'mysql://u:s3cret@h/dumped',\n);",
	}.create(t)
	want := example{problems: []string{".env.local.php: in place of every .env file"}}
	want.check(t, workspace, Automatic(workspace))
	want.want = []string{".env DATABASE_URL mysql://h:3306/stale :"}
	want.check(t, workspace, Scan(t.Context(), workspace))
}

func TestABrokenManifestIsNamedWhereItCouldMatter(t *testing.T) {
	t.Parallel()
	broken := files{"package.json": "<<<<<<< HEAD"}
	workspace := broken.create(t)
	example{}.check(t, workspace, Automatic(workspace))
	workspace = broken.and(files{".env": "DSN=mysql://a/a"}).create(t)
	want := example{want: []string{".env DSN mysql://a:3306/a :"}, problems: []string{"package.json: JSON"}}
	want.check(t, workspace, Automatic(workspace))
}
