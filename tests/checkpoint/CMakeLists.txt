add_library(shop STATIC shop.c)
target_include_directories(shop PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(shop PUBLIC tactus_checkpoint)

tactus_test(restore_test LIBRARIES shop)
