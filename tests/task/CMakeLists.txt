tactus_test(task_test)
tactus_test(wait_test)
tactus_test(resource_test)
tactus_test(task_checkpoint_test)
