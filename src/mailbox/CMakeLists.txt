target_sources(tactus PRIVATE
    inbox.c
    journal.c
    mailboxes.c
    outbox.c
)
