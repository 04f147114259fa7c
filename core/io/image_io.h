#pragma once

#include <filesystem>
#include <memory>

#include "core/io/image.h"
#include "kernels/image/plane.h"

/// All image files are read and encoded here. Everyday EXR, PNG, JPEG and TIFF go straight to their own libraries;
/// everything else takes the general route, OpenImageIO, which is loaded on first use. formats.cpp has the table.
namespace limn::io {

/// `general` is for tests, which hold the two routes to the same results.
enum class Route { fastest, general };

/// How to name the file in a message.
std::string display_name(const std::filesystem::path& path);

/// Reads the header; "-" is standard input. Every failure, now or in read(), is a file Error that names the file,
/// and so is a size past the limits. Deep and subsampled parts are listed, but refuse to be read. Any
/// format but EXR is turned upright, if its metadata says how.
std::unique_ptr<ImageReader> open_image(const std::filesystem::path& path, Route route = Route::fastest);
/// That reads the first of a file's pages or frames. This gives each of several as a part: page1, page2 and so on.
std::unique_ptr<ImageReader> open_every_picture(const std::filesystem::path& path, Route route = Route::fastest);

/// Throws a file Error, naming `file`, if the box is past the limits.
void check_size(const Box& box, const std::string& file);

/// Those channels, each over the part's data window.
std::vector<kernels::Plane> read_planes(ImageReader& reader, int part, std::span<const int> channels);

/// A part that takes its rows from the views, which must outlive it.
OutputPart part_from_views(Part layout, std::vector<kernels::View> channels);

/// The bytes of a whole file; the same every time. Only EXR takes several parts.
std::string encode_image(const Encoding& encoding, std::span<const OutputPart> parts, Route route = Route::fastest);

}  // namespace limn::io
