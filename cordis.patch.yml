# Users' own patches address the row by this id, so it must not change.
- insert:
    - id: dbhub-live
      name: dsh-dbhub-live
