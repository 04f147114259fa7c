#include "core/io/exif.h"

#include <libexif/exif-data.h>

#include <memory>

#include "core/io/metadata.h"

namespace limn::io {
namespace {

using Exif = std::unique_ptr<ExifData, void (*)(ExifData*)>;

/// Tags that tell only of the file that they are in.
constexpr ExifTag storage_tags[] = {EXIF_TAG_X_RESOLUTION,      EXIF_TAG_Y_RESOLUTION,
                                    EXIF_TAG_RESOLUTION_UNIT,   EXIF_TAG_YCBCR_POSITIONING,
                                    EXIF_TAG_EXIF_VERSION,      EXIF_TAG_COMPONENTS_CONFIGURATION,
                                    EXIF_TAG_FLASH_PIX_VERSION, EXIF_TAG_COLOR_SPACE,
                                    EXIF_TAG_PIXEL_X_DIMENSION, EXIF_TAG_PIXEL_Y_DIMENSION};

template <class Pointee>
Pointee* allocated(Pointee* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

Exif empty_exif() {
  Exif exif(allocated(exif_data_new()), exif_data_unref);
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);  // It would make up missing tags.
  return exif;
}

void read_entry(const ExifEntry& entry, ExifByteOrder order, Header& header) {
  const auto* text = std::ranges::find(text_tags, static_cast<int>(entry.tag), &TextTag::number);
  const std::string_view bytes(reinterpret_cast<const char*>(entry.data), entry.size);
  if (entry.tag == EXIF_TAG_ORIENTATION && entry.format == EXIF_FORMAT_SHORT && entry.size >= 2) {
    set_attribute(header.parts[0], number_attribute<int>(orientation_name, exif_get_short(entry.data, order)));
  } else if (entry.tag == EXIF_TAG_ORIENTATION && entry.format == EXIF_FORMAT_LONG && entry.size >= 4) {
    set_attribute(header.parts[0],
                  number_attribute(orientation_name, static_cast<int>(exif_get_long(entry.data, order))));
  } else if (text != std::end(text_tags) && text->in_exif && entry.format == EXIF_FORMAT_ASCII) {
    set_attribute(header.parts[0], {text->name, "string", std::string(bytes.substr(0, bytes.find('\0')))});
  } else if (std::ranges::count(storage_tags, entry.tag) == 0) {
    header.more_metadata = true;
  }
}

void add_entry(ExifContent* directory, int tag, ExifFormat format, std::string_view bytes) {
  const std::unique_ptr<ExifEntry, void (*)(ExifEntry*)> entry(allocated(exif_entry_new()), exif_entry_unref);
  entry->tag = static_cast<ExifTag>(tag);
  entry->format = format;
  entry->components = bytes.size() / exif_format_get_size(format);
  entry->data = static_cast<unsigned char*>(allocated(std::malloc(bytes.size())));  // The entry frees it.
  entry->size = bytes.copy(reinterpret_cast<char*>(entry->data), bytes.size());
  exif_content_add_entry(directory, entry.get());
}

void add_short(ExifContent* directory, ExifTag tag, int value) {
  add_entry(directory, tag, EXIF_FORMAT_SHORT, std::string{static_cast<char>(value), '\0'});
}

}  // namespace

void read_exif(std::string_view block, Header& header) {
  const std::string prefixed = std::string(block.starts_with(exif_prefix) ? "" : exif_prefix).append(block);
  const Exif exif = empty_exif();
  exif_data_load_data(exif.get(), reinterpret_cast<const unsigned char*>(prefixed.data()), prefixed.size());
  for (const ExifIfd directory : {EXIF_IFD_0, EXIF_IFD_EXIF, EXIF_IFD_GPS}) {
    for (const ExifEntry* entry : std::span(exif->ifd[directory]->entries, exif->ifd[directory]->count))
      read_entry(*entry, exif_data_get_byte_order(exif.get()), header);
  }
}

std::string write_exif(const Part& part, bool srgb) {
  constexpr std::size_t longest_text = 8000;  // Seven of these fit in a JPEG marker.
  const Exif exif = empty_exif();
  exif_data_set_byte_order(exif.get(), EXIF_BYTE_ORDER_INTEL);
  add_short(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION, orientation(part));
  for (const TextTag& tag : text_tags) {
    const Attribute* text = find_attribute(part, tag.name, "string");
    if (tag.in_exif && text != nullptr && text->bytes.size() <= longest_text)
      add_entry(exif->ifd[EXIF_IFD_0], tag.number, EXIF_FORMAT_ASCII, text->bytes + '\0');
  }
  add_entry(exif->ifd[EXIF_IFD_EXIF], EXIF_TAG_EXIF_VERSION, EXIF_FORMAT_UNDEFINED, "0230");
  if (srgb) add_short(exif->ifd[EXIF_IFD_EXIF], EXIF_TAG_COLOR_SPACE, 1);
  unsigned char* bytes = nullptr;
  unsigned size = 0;
  exif_data_save_data(exif.get(), &bytes, &size);
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(allocated(bytes), std::free);
  return {reinterpret_cast<const char*>(bytes), size};
}

/// The list is a tag in a TIFF directory (CIPA DC-007), with 16 bytes for each picture.
int count_listed_pictures(std::string_view marker) {
  constexpr std::uint64_t list_tag = 0xb002, preview_class = 1;
  if (!marker.starts_with(std::string_view("MPF\0", 4))) return 0;
  const std::string_view tiff = marker.substr(4);
  const auto number = [&](std::uint64_t at, int size) {
    std::uint64_t value = 0;
    for (int i = 0; i < size && at + size <= tiff.size(); ++i)
      value = value << 8 | static_cast<unsigned char>(tiff[at + (tiff[0] == 'M' ? i : size - 1 - i)]);
    return value;
  };
  const std::uint64_t directory = number(4, 4);
  for (std::uint64_t i = 0; i < number(directory, 2); ++i) {
    const std::uint64_t field = directory + 2 + 12 * i;
    if (number(field, 2) != list_tag) continue;
    const std::uint64_t start = number(field + 8, 4), end = start + number(field + 4, 4);
    int count = 0;
    for (std::uint64_t at = start; at < end && at < tiff.size(); at += 16)
      count += (number(at, 4) >> 16 & 0xff) != preview_class ? 1 : 0;
    return count;
  }
  return 0;
}

std::string_view chunk_in_webp(std::string_view file, std::string_view name) {
  constexpr std::size_t file_header = 12, chunk_header = 8;
  for (std::size_t at = file_header; at + chunk_header <= file.size();) {
    std::uint32_t size = 0;
    std::memcpy(&size, &file[at + 4], sizeof size);
    if (file.substr(at, 4) == name) return file.substr(at + chunk_header, size);
    at += chunk_header + size + size % 2;
  }
  return {};
}

}  // namespace limn::io
