#include "core/run/output_options.h"

#include "core/base/text.h"
#include "core/io/exr_context.h"
#include "kernels/image/portable_math.h"

namespace limn {
namespace {

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const io::Format& format : io::output_formats()) names.push_back(format.name);
  return names;
}

const io::Format& choose_format(const std::filesystem::path& output, const std::string& stated) {
  const std::string extension = output.extension().string();
  const io::Format* by_extension = io::find_format(extension.empty() ? "" : extension.substr(1));
  const io::Format* format = stated.empty() ? by_extension : io::find_format(stated);
  if (format == nullptr && stated.empty() && output == "-") format = io::find_format("exr");
  if (format == nullptr) {
    throw usage_error("{}: limn does not write that format; end the name in one of {}, or give that to --format",
                      stated.empty() ? output.string() : "--format " + stated, list_some(format_names()));
  }
  if (by_extension != nullptr && by_extension != format)
    throw usage_error("--format {} contradicts the name {}", stated, output.string());
  return *format;
}

}  // namespace

Params OutputOptions::params() {
  Param format = text("format", "NAME", format_name,
                      "For - and names without an extension: " + list_some(format_names()) + ". Default for -: exr.");
  format.choices = format_names();
  return {
      format,
      choice("type", type, {"uint8", "uint16", "half", "float"},
             "Integer types are for display, with straight alpha; the others are linear. Default: the beauty's."),
      text("compression", "NAME[:LEVEL]", compression,
           "Such as zip:6, piz, dwaa:45, none or jpeg:90. Default for EXR: zip."),
      flag("dither", dither, "Break up the bands of smooth gradients in 8-bit files. The pattern is always the same."),
      choice("metadata", metadata, {"credits", "all", "none"},
             "What to keep beside what displays the picture rightly: its author, copyright and description, "
             "everything, or nothing. Default: all in EXR, else credits."),
      flag("keep-passes", keep_passes,
           "Replace the beauty in place, and copy every other channel, part and attribute bit for bit."),
      flag("overwrite-input", overwrite_input, "Allow an output to replace an input, or a file whose passes it lacks."),
  };
}

OutputPlan::OutputPlan(const std::filesystem::path& output, OutputOptions output_options, const ColorOptions& color,
                       Warnings& warnings)
    : format(&choose_format(output, output_options.format_name)),
      options(std::move(output_options)),
      view{color.ocio_display, color.ocio_view, color.ocio_look,
           static_cast<float>(kernels::portable::pow(2, color.exposure))} {
  if (options.type && !format->holds(*options.type)) {
    std::vector<std::string> types;
    for (const io::SampleType type : format->types) types.emplace_back(type_name(type));
    throw usage_error("--type: {} cannot hold {}; it holds {}", format->name, type_name(*options.type),
                      list_some(types));
  }
  options.compression = lower_case(options.compression);
  if (!options.compression.empty()) format->check_compression(options.compression);
  if (options.keep_passes && format->name != "exr")
    throw usage_error("--keep-passes needs EXR output, not {}", format->name);
  if (options.keep_passes && io::is_lossy_exr(options.compression)) {
    throw usage_error("--keep-passes: --compression {} is lossy, and would damage the passes; use zip or piz",
                      options.compression);
  }
  config = color.config();
  if (config) config->check(view);
  color.input_space();  // A wrong name is refused before any frame is read.
  const bool only_names_input = !color.input_colorspace.empty() && (view.display + view.view + view.look).empty();
  if (config && !only_names_input && !is_integer(type_for(io::SampleType::float32)))
    warnings.warn("float output stays linear; the OpenColorIO view applies only to 8- and 16-bit files");
}

io::SampleType OutputPlan::type_for(io::SampleType beauty) const {
  const io::SampleType nearest = format->nearest_type(beauty);
  const bool view_needs_integers = config && !is_integer(nearest) && format->holds(io::SampleType::uint16);
  return options.type.value_or(view_needs_integers ? io::SampleType::uint16 : nearest);
}

}  // namespace limn
