find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(OpenImageIO REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(lcms REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(ocio REQUIRED IMPORTED_TARGET OpenColorIO)

limn_room(core/io USES core/base EXCEPT "/core/io/(oiio|ocio)/"
  LIBRARIES JPEG::JPEG OpenEXR::OpenEXR PNG::PNG TIFF::TIFF ZLIB::ZLIB PkgConfig::deflate PkgConfig::exif
    PkgConfig::lcms TBB::tbb)
target_link_libraries(limn_core_io PUBLIC OpenEXR::OpenEXRCore)

limn_module(oiio SEES core/io SOURCES oiio/*.cpp LIBRARIES OpenImageIO::OpenImageIO Imath::Imath)
find_path(LIMN_FONT_FOLDER DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu REQUIRED)
target_compile_definitions(limn_oiio PRIVATE LIMN_FONT_FOLDER="${LIMN_FONT_FOLDER}")
limn_module(ocio SEES core/io SOURCES ocio/*.cpp LIBRARIES PkgConfig::ocio)

# Times this room alone, for bench/run.sh.
add_executable(limn_codec_time EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/codec_time.cpp)
target_link_libraries(limn_codec_time PRIVATE limn_core_io)
