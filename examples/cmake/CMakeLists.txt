cmake_minimum_required(VERSION 3.25)
project(shapes LANGUAGES NONE)
find_package(sicxe 1.0 REQUIRED)

sicxe_add_library(powers square.asm cube.asm)
sicxe_add_module(area area.asm LIBRARIES powers)
sicxe_add_module(volume volume.lnk LIBRARIES powers)
