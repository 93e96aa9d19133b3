sicxe_folder_library(sicxe_linkedit)
find_package(Threads REQUIRED)
target_link_libraries(sicxe_linkedit PUBLIC sicxe_common PRIVATE sicxe_relload Threads::Threads)
sicxe_tool(linkedit sicxe_linkedit)
