# Only common: with no linkedit code to link, the loader cannot hold an ESTAB.
sicxe_folder_library(sicxe_relload)
target_link_libraries(sicxe_relload PUBLIC sicxe_common)
sicxe_tool(relload sicxe_relload)
