# Gives the symbols in the generated FILES our prefix. A program that links the static library may
# have its own google.protobuf.Timestamp.
foreach(file IN LISTS FILES)
    file(READ ${file} code)
    string(REGEX REPLACE "simulation__v1__|google__protobuf__" "tac__\\0" code "${code}")
    file(WRITE ${file} "${code}")
endforeach()
