add_test(NAME python_package
         COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python_package PROPERTIES
    ENVIRONMENT "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")

add_test(NAME install_wheel COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fresh.sh ${Python3_EXECUTABLE})
set_tests_properties(install_wheel PROPERTIES LABELS install ENVIRONMENT CC=${CMAKE_C_COMPILER})
