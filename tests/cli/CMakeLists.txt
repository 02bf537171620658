tactus_program(sample LIBRARIES tactus_cli)
