# The examples, built into examples/ of the build folder.
tactus_program(agenda)
tactus_program(delayed_multiplier)
