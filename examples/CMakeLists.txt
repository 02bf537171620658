# The examples, built into examples/ of the build folder.
