find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS *)
conescope_add_folders(${folders})
