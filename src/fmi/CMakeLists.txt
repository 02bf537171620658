tactus_library(tactus_fmi USES tactus_checkpoint NEEDS libzip>=1.7 expat>=2.4)
if(TARGET tactus_fmi)
    target_sources(tactus_fmi PRIVATE
        add.c
        archive.c
        class.c
        describe.c
        description.c
        exchange.c
        folder.c
        instance.c
        plan.c
        step.c
        variable.c
        export/access.c
        export/bench.c
        export/convert.c
        export/interface.c
        export/state.c
        export/unit.c
        export/write.c
    )
endif()
