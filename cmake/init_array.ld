/* Before glibc 2.34, a program's start-up code runs its constructors, between symbols that the linker
   defines only for an executable. */
PROVIDE_HIDDEN(__init_array_start = ADDR(.init_array));
PROVIDE_HIDDEN(__init_array_end = ADDR(.init_array) + SIZEOF(.init_array));
PROVIDE_HIDDEN(__preinit_array_start = ADDR(.init_array));
PROVIDE_HIDDEN(__preinit_array_end = ADDR(.init_array));
