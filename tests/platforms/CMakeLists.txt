tactus_program(traveller LIBRARIES tactus_cli)
tactus_program(errand LIBRARIES tactus_cli)
