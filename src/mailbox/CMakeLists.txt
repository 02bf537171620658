target_sources(tactus PRIVATE
    journal.c
    mailboxes.c
    outbox.c
)
