tactus_test(agenda_test)
tactus_test(queue_test)
tactus_test(radix_test)
target_link_options(queue_test PRIVATE LINKER:--wrap=aligned_alloc,--wrap=calloc,--wrap=realloc)
