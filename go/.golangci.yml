version: "2"
run:
  build-tags:
    - soak
    - wine
linters:
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # Who may import whom among our own packages, from the top layer down. Tests may import anything.
    # A new package needs a name in the first rule, a place in one rule's files, and one in the allow of its importers.
    depguard:
      rules:
        # The program may import any of these. This list also gives each package the short name that is used below.
        main:
          files: ["**/cmd/**", "!$test"]
          <<: &only-what-is-allowed
            list-mode: lax
            deny: [{pkg: dsh-dbhub-live/, desc: see the layers in go/.golangci.yml}]
          allow:
            - &cli dsh-dbhub-live/internal/cli
            - &mcpserver dsh-dbhub-live/internal/mcpserver
            - &page dsh-dbhub-live/internal/page
            - &transport dsh-dbhub-live/internal/transport
            - &view dsh-dbhub-live/internal/view
            - &app dsh-dbhub-live/internal/app
            - &console dsh-dbhub-live/internal/console
            - &query dsh-dbhub-live/internal/query
            - &inspect dsh-dbhub-live/internal/inspect
            - &setup dsh-dbhub-live/internal/setup
            - &audit dsh-dbhub-live/internal/audit
            - &capture dsh-dbhub-live/internal/capture
            - &diagnose dsh-dbhub-live/internal/diagnose
            - &hazard dsh-dbhub-live/internal/hazard
            - &lineage dsh-dbhub-live/internal/lineage
            - &load dsh-dbhub-live/internal/load
            - &lock dsh-dbhub-live/internal/lock
            - &preview dsh-dbhub-live/internal/preview
            - &profile dsh-dbhub-live/internal/profile
            - &tabular dsh-dbhub-live/internal/tabular
            - &undo dsh-dbhub-live/internal/undo
            - &ddl dsh-dbhub-live/internal/ddl
            - &join dsh-dbhub-live/internal/join
            - &plan dsh-dbhub-live/internal/plan
            - &change dsh-dbhub-live/internal/change
            - &journal dsh-dbhub-live/internal/journal
            - &mask dsh-dbhub-live/internal/mask
            - &notes dsh-dbhub-live/internal/notes
            - &relation dsh-dbhub-live/internal/relation
            - &secret dsh-dbhub-live/internal/secret
            - &registry dsh-dbhub-live/internal/registry
            - &routine dsh-dbhub-live/internal/routine
            - &schema dsh-dbhub-live/internal/schema
            - &session dsh-dbhub-live/internal/session
            - &txn dsh-dbhub-live/internal/txn
            - &upgrade dsh-dbhub-live/internal/upgrade
            - &config dsh-dbhub-live/internal/config
            - &discover dsh-dbhub-live/internal/discover
            - &door dsh-dbhub-live/internal/door
            - &export dsh-dbhub-live/internal/export
            - &render dsh-dbhub-live/internal/render
            - &result dsh-dbhub-live/internal/result
            - &store dsh-dbhub-live/internal/store
            - &tunnel dsh-dbhub-live/internal/tunnel
            - &update dsh-dbhub-live/internal/update
            - &policy dsh-dbhub-live/internal/policy
            - &engine dsh-dbhub-live/internal/engine$ # not the folders under it
            - &source dsh-dbhub-live/internal/source
            - &statement dsh-dbhub-live/internal/statement
            - &tempfile dsh-dbhub-live/internal/tempfile
            - &crash dsh-dbhub-live/internal/crash
            - &diagnostic dsh-dbhub-live/internal/diagnostic
            - &display dsh-dbhub-live/internal/display
            - &fault dsh-dbhub-live/internal/fault
            - &nearest dsh-dbhub-live/internal/nearest
            - &phrase dsh-dbhub-live/internal/phrase
            - &words dsh-dbhub-live/internal/words
        # A door imports no other door.
        doors:
          <<: *only-what-is-allowed
          files: ["**/internal/{cli,mcpserver,page}/**", "!$test"]
          allow: [*console,
                  *transport, *view, *app, *query, *inspect, *setup, *audit, *registry, *upgrade, *config, *discover,
                  *door, *export, *render, *result, *store, *tunnel, *update, *policy, *engine, *source, *statement,
                  *words, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        transport:
          <<: *only-what-is-allowed
          files: ["**/internal/transport/**", "!$test"]
          allow: [*view, *config, *door, *policy, *words, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        view:
          <<: *only-what-is-allowed
          files: ["**/internal/view/**", "!$test"]
          allow: [*export, *result, *engine, *source, *words, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        # It wires the use cases together, and is alone in importing the list of engines.
        app:
          <<: *only-what-is-allowed
          files: ["**/internal/app/**", "!$test"]
          allow: [*console, *query, *inspect, *setup, *audit, *registry, *session, *upgrade, *store,
                  dsh-dbhub-live/internal/engine/all]
        # It reaches a database only through the use cases.
        console:
          <<: *only-what-is-allowed
          files: ["**/internal/console/**", "!$test"]
          allow: [*query, *inspect, *registry, *schema, *door, *export, *result, *store, *policy, *engine, *source,
                  *statement, *display, *fault, *phrase]
        # They import no door and no other use case, and leave the wording to the doors.
        use-cases:
          <<: *only-what-is-allowed
          files: ["**/internal/{inspect,query,setup}/**", "!$test"]
          allow: [*capture, *hazard, *preview, *undo, *journal, *diagnose, *join, *notes, *plan, *profile, *lineage,
                  *change, *relation, *mask, *audit, *registry, *routine, *schema, *session, *txn, *upgrade, *config,
                  *discover, *door, *export, *render, *result, *store, *tunnel, *update, *policy, *engine, *source,
                  *statement, *load, *tabular, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        # Seeing a write first, and taking it back.
        writes:
          <<: *only-what-is-allowed
          files: ["**/internal/{capture,hazard,preview,undo}/**", "!$test"]
          allow: [*capture, *hazard, *preview, *change, *relation, *journal, *lock, *lineage, *mask, *routine, *txn,
                  *result, *engine, *source, *statement, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        # Files, as values for a table's columns.
        tabular:
          <<: *only-what-is-allowed
          files: ["**/internal/tabular/**", "!$test"]
          allow: [*relation, *export, *render, *engine, *display, *fault, *nearest, *phrase, *tempfile]
        load:
          <<: *only-what-is-allowed
          files: ["**/internal/load/**", "!$test"]
          allow: [*capture, *preview, *tabular, *change, *relation, *lineage, *mask, *secret, *txn, *engine, *statement,
                  *crash, *display, *fault, *phrase, *tempfile]
        # What a search shows.
        searches:
          <<: *only-what-is-allowed
          files: ["**/internal/{ddl,diagnose,join,plan,profile,schema}/**", "!$test"]
          allow: [*ddl, *schema, *notes, *relation, *lock, *lineage, *mask, *routine, *render, *result, *engine,
                  *source, *statement, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        # The steps that every call is made of.
        services:
          <<: *only-what-is-allowed
          files: ["**/internal/{audit,registry,routine,session,txn,upgrade}/**", "!$test"]
          allow: [*registry, *routine, *upgrade, *lock, *mask, *config, *discover, *door, *export, *render, *result,
                  *store, *tunnel, *update, *policy, *words, *engine, *source, *statement, *crash, *diagnostic,
                  *display, *fault, *nearest, *phrase]
        # They know nothing of finding a connection, of sessions or of the audit log.
        parts:
          <<: *only-what-is-allowed
          files: ["**/internal/{config,discover,door,export,journal,render,result,store,tunnel,update}/**", "!$test"]
          allow: [*config, *render, *result, *store, *policy, *words, *engine, *source, *statement, *crash,
                  *diagnostic, *display, *fault, *nearest, *phrase]
        # They read SQL, a catalog or a value, and keep nothing.
        readers:
          <<: *only-what-is-allowed
          files: ["**/internal/{change,lineage,lock,mask,notes,relation,secret}/**", "!$test"]
          allow: [*mask, *secret, *engine, *source, *statement, *crash, *diagnostic, *display, *fault, *nearest,
                  *phrase]
        # An engine's folder imports no other.
        engines:
          <<: *only-what-is-allowed
          files: ["**/internal/engine/*/**", "!$test", "!**/internal/engine/{all,enginetest}/**"]
          allow: [*engine, *source, *statement, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        engine:
          <<: *only-what-is-allowed
          files: ["**/internal/engine/*.go", "!$test"]
          allow: [*source, *statement, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        statement:
          <<: *only-what-is-allowed
          files: ["**/internal/statement/**", "!$test"]
          allow: [*source, *crash, *diagnostic, *display, *fault, *nearest, *phrase]
        source:
          <<: *only-what-is-allowed
          files: ["**/internal/source/**", "!$test"]
          allow: [*crash, *diagnostic, *display, *fault, *nearest, *phrase]
        base:
          <<: *only-what-is-allowed
          files: ["**/internal/{crash,diagnostic,display,fault,nearest,phrase,tempfile,words}/**", "!$test"]
          allow: [*diagnostic, *fault, *phrase]
        # The access policy is pure: it has no way to reach a file, a clock or a server.
        policy:
          files: ["**/internal/policy/**", "!$test"]
          list-mode: strict
          allow: [cmp, slices, strings, *source]
        # This also holds for a package that no rule above names.
        engine-folders:
          files: [$all, "!$test", "!**/internal/engine/{all,enginetest}/**"]
          list-mode: lax
          deny: [{pkg: dsh-dbhub-live/internal/engine/, desc: ask the engine's descriptor}]
          allow: [dsh-dbhub-live/internal/engine/all]
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
